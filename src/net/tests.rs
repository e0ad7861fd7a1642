use super::forward::{self, Scratch};
use super::instructions::Instructions;
use super::*;
use crate::job::Job;
use crate::random::{Purpose, Random};

fn random(index: u64) -> Random {
    Random::new(7, Purpose::Sample, index)
}

/// The two unrolled shapes, and others that reach every tile size, depth and padding.
fn shapes() -> Vec<Shape> {
    let shapes: [(_, _, &[usize], _); 9] = [
        (Input::Numbers, 9, &[18, 9], Output::Linear),
        (Input::Bits, 18, &[64, 32], Output::Linear),
        (Input::Numbers, 42, &[5], Output::Linear),
        (Input::Bits, 150, &[250, 20], Output::Tanh),
        (Input::Bits, 64, &[33], Output::Tanh),
        (Input::Bits, 7, &[40, 17, 35, 11], Output::Linear),
        (Input::Bits, 20, &[570, 32, 32], Output::Tanh),
        (Input::Bits, 30, &[70, 90], Output::Tanh),
        (Input::Bits, 530, &[260, 70, 20], Output::Tanh),
    ];
    shapes
        .map(|(input, inputs, hidden, output)| Shape::new(input, inputs, hidden, output).unwrap())
        .into()
}

/// Random inputs, as words and as plain numbers.
fn example(shape: &Shape, random: &mut Random) -> (Vec<u64>, Vec<f64>) {
    let levels = if shape.input == Input::Numbers { 3 } else { 2 };
    let values: Vec<_> = (0..shape.sizes()[0]).map(|_| random.below(levels)).collect();
    let mut words = vec![0; shape.words()];
    for (input, &value) in values.iter().enumerate().filter(|(_, value)| **value > 0) {
        words[input / 64 + value - 1] |= 1 << (input % 64);
    }
    (words, values.into_iter().map(|value| value as f64).collect())
}

fn scalar_layers(network: &Network) -> Vec<scalar::Layer> {
    let widen = |numbers: &[f32]| Vec::from_iter(numbers.iter().map(|&x| f64::from(x)));
    let layer = |Dense { weights, biases }| scalar::Layer {
        weights: weights.chunks(biases.len()).map(widen).collect(),
        biases: widen(&biases),
    };
    network.layers().into_iter().map(layer).collect()
}

fn numbers(layers: &mut [scalar::Layer]) -> impl Iterator<Item = &mut f64> {
    layers.iter_mut().flat_map(|layer| layer.weights.iter_mut().flatten().chain(&mut layer.biases))
}

/// Unlike a new network, it has biases.
fn seasoned(shape: Shape, random: &mut Random) -> Network {
    let mut layers = Network::random(shape, 0.2, random).layers();
    let biases = layers.iter_mut().flat_map(|layer| &mut layer.biases);
    biases.for_each(|bias| *bias = 0.2 * random.normal() as f32);
    Network::from_layers(shape, &layers)
}

fn score(network: &Network, words: &[u64]) -> f32 {
    network.score(&mut Scratch::new(&network.shape), words)[0]
}

/// One example is learnt as its gradient arrives, and several are added up first.
fn learn(
    trainer: &mut Trainer,
    inputs: &[u64],
    targets: &[f32],
    rate: f32,
    random: &mut Random,
    job: Option<&Job>,
) {
    let words = inputs.len() / targets.len();
    match targets {
        &[target] => trainer.learn(inputs, target, rate, random),
        _ => {
            let example = |nth: usize| (&inputs[nth * words..][..words], targets[nth]);
            trainer.learn_batch(targets.len(), &example, rate, random, job).unwrap();
        }
    }
}

#[test]
fn the_scalar_gradient_agrees_with_finite_differences() {
    let (target, random) = (0.3, &mut random(2));
    for output in [Output::Linear, Output::Tanh] {
        let shape = Shape::new(Input::Numbers, 6, &[8, 7, 5], output).unwrap();
        let (layers, inputs) = (scalar_layers(&seasoned(shape, random)), example(&shape, random).1);
        let loss = |nudged: usize, by: f64| {
            let mut layers = layers.clone();
            *numbers(&mut layers).nth(nudged).unwrap() += by;
            let score = scalar::forward(&layers, output, &inputs)[layers.len()][0];
            match output {
                Output::Linear => (score - target).powi(2),
                Output::Tanh => -(1.0 + target) * score.ln_1p() - (1.0 - target) * (-score).ln_1p(),
            }
        };
        let mut gradient =
            scalar::backward(&layers, &scalar::forward(&layers, output, &inputs), target);
        for (nth, &mut found) in numbers(&mut gradient).enumerate() {
            let slope = (loss(nth, 1e-6) - loss(nth, -1e-6)) / 2e-6;
            assert!((found - slope).abs() < 1e-7, "{output:?}: {found} for {slope}");
        }
        assert!(gradient[0].weights.iter().flatten().any(|slope| slope.abs() > 1e-4));
    }
}

#[test]
fn the_kernels_score_and_learn_as_the_scalar_passes_do() {
    // The last batch is too large to take at once.
    let sizes = shapes().into_iter().flat_map(|shape| [(shape, 1), (shape, 70)]);
    for (shape, batch) in sizes.chain([(shapes()[2], 2100)]) {
        let (random, rate, momentum) = (&mut random(3), 0.01, 0.5);
        let mut trainer = Trainer::new(seasoned(shape, random), Optimiser::Sgd, momentum, 0.0);
        let mut layers = scalar_layers(&trainer.network);
        let mut velocity = vec![0.0; numbers(&mut layers).count()];
        for _ in 0..3 {
            let (targets, mut inputs) = (&[0.3, -1.0, 1.0].repeat(700)[..batch], Vec::new());
            velocity.iter_mut().for_each(|speed| *speed *= f64::from(momentum));
            for &target in targets {
                let (words, values) = example(&shape, random);
                let activations = scalar::forward(&layers, shape.output, &values);
                let error = f64::from(trainer.score(&words)[0]) - activations[layers.len()][0];
                assert!(error.abs() < 1e-5, "{shape:?}: {error}");
                let mut gradient = scalar::backward(&layers, &activations, target.into());
                for (speed, slope) in velocity.iter_mut().zip(numbers(&mut gradient)) {
                    *speed -= f64::from(rate) * *slope / batch as f64;
                }
                inputs.extend(words);
            }
            numbers(&mut layers).zip(&velocity).for_each(|(weight, speed)| *weight += speed);
            learn(&mut trainer, &inputs, targets, rate, random, None);
            let mut found = scalar_layers(&trainer.network);
            for (found, expected) in numbers(&mut found).zip(numbers(&mut layers)) {
                assert!((*found - *expected).abs() < 1e-6, "{shape:?}: {found} for {expected}");
            }
        }
    }
}

#[test]
fn dropout_is_inverted_and_its_gradient_follows_the_survivors() {
    // One input, sixteen units that each fire 1, and an output that adds them.
    let shape = Shape::new(Input::Bits, 1, &[16], Output::Linear).unwrap();
    let ones = |biases| Dense { weights: vec![1.0; 16], biases: vec![0.0; biases] };
    let network = Network::from_layers(shape, &[ones(16), ones(1)]);
    let mut trainer = Trainer::new(network.clone(), Optimiser::Adam, 0.9, 0.1);
    let (mut random, mut survivors) = (random(5), 0);
    for _ in 0..5000 {
        trainer.learn(&[1], 0.0, 0.0, &mut random);
        let weights = trainer.gradient.clone();
        let gradients = Network { weights, ..network.clone() }.layers();
        let kept: Vec<_> = gradients[0].weights.iter().filter(|&&g| g != 0.0).collect();
        let delta = 2.0 * kept.len() as f32 / 0.9;
        assert!((gradients[1].biases[0] - delta).abs() < 1e-4);
        assert!(kept.iter().all(|&&g| (g - delta / 0.9).abs() < 1e-4));
        survivors += kept.len();
    }
    assert!((survivors as f64 / 80_000.0 - 0.9).abs() < 0.004);
}

#[test]
fn adam_first_moves_each_weight_by_the_rate() {
    let shape = Shape::new(Input::Bits, 1, &[1], Output::Linear).unwrap();
    let layer = Dense { weights: vec![0.5], biases: vec![0.0] };
    let network = Network::from_layers(shape, &[layer.clone(), layer]);
    let mut trainer = Trainer::new(network, Optimiser::Adam, 0.9, 0.0);
    trainer.learn(&[1], 1.0, 0.01, &mut random(0));
    for layer in trainer.network.layers() {
        assert!((layer.weights[0] - 0.51).abs() < 1e-6 && (layer.biases[0] - 0.01).abs() < 1e-6);
    }
}

#[test]
fn weight_decay_shrinks_weights_that_have_no_gradient() {
    let shape = Shape::new(Input::Bits, 2, &[1], Output::Linear).unwrap();
    let layer = |inputs| Dense { weights: vec![0.5; inputs], biases: vec![0.0] };
    let network = Network::from_layers(shape, &[layer(2), layer(1)]);
    let mut trainer = Trainer::new(network, Optimiser::Adam, 0.9, 0.0);
    trainer.weight_decay = 0.5;
    trainer.learn(&[1], 1.0, 0.1, &mut random(0));
    let weights = &trainer.network.layers()[0].weights;
    assert!((weights[0] - 0.575).abs() < 1e-6 && (weights[1] - 0.475).abs() < 1e-6);
}

#[test]
fn every_set_of_instructions_learns_the_same_bits() {
    for shape in shapes() {
        for (optimiser, batch) in [(Optimiser::Sgd, 1), (Optimiser::Sgd, 3), (Optimiser::Adam, 3)] {
            let train = |instructions| {
                let mut random = random(6);
                let network = Network { instructions, ..Network::random(shape, 0.1, &mut random) };
                let (mut trainer, mut scores) =
                    (Trainer::new(network, optimiser, 0.8, 0.1), Vec::new());
                for _ in 0..40 {
                    let inputs: Vec<_> =
                        (0..batch).flat_map(|_| example(&shape, &mut random).0).collect();
                    learn(
                        &mut trainer,
                        &inputs,
                        &[0.5, -1.0, 0.0][..batch],
                        0.002,
                        &mut random,
                        None,
                    );
                    scores.extend_from_slice(trainer.score(&inputs));
                }
                scores
                    .iter()
                    .chain(bytemuck::cast_slice::<_, f32>(&trainer.network.weights))
                    .map(|x| x.to_bits())
                    .collect::<Vec<_>>()
            };
            let plain = train(Instructions::Plain);
            for instructions in Instructions::available() {
                assert!(train(instructions) == plain, "{instructions:?} on {shape:?}");
            }
        }
    }
}

#[test]
fn a_batch_is_learnt_to_the_same_bits_on_any_threads() {
    let (shape, random) = (shapes()[3], &mut random(4));
    let inputs = Vec::from_iter((0..300).flat_map(|_| example(&shape, random).0));
    let network = seasoned(shape, random);
    let [one, three] = [1, 3].map(|threads| {
        let (mut trainer, mut job) =
            (Trainer::new(network.clone(), Optimiser::Adam, 0.9, 0.1), Job::default());
        job.set_threads(threads);
        for step in 0..3 {
            learn(&mut trainer, &inputs, &[0.5; 300], 0.01, &mut self::random(step), Some(&job));
        }
        trainer.network.layers()
    });
    assert!(one == three && one != network.layers());
}

fn quick_scorer(network: &Network, instructions: Instructions) -> Scorer {
    Scorer::quick(Frozen::new(Network { instructions, ..network.clone() }))
}

#[test]
fn integers_score_nearly_as_floats_do_and_the_same_on_any_path() {
    for shape in shapes() {
        let (network, random) = (seasoned(shape, &mut random(8)), &mut random(9));
        let fresh = |instructions| quick_scorer(&network, instructions);
        let mut used = Vec::from_iter(Instructions::available().into_iter().map(fresh));
        for _ in 0..30 {
            let (words, _) = example(&shape, random);
            let expected = fresh(Instructions::Plain).score(0, &words);
            assert!((expected - score(&network, &words)).abs() < 0.02, "{shape:?}");
            for scorer in &mut used {
                assert_eq!(scorer.score(random.below(4), &words), expected, "{shape:?}");
            }
        }
    }
}

#[test]
fn siblings_score_together_as_each_does_alone() {
    for shape in shapes() {
        let (network, random) = (seasoned(shape, &mut random(10)), &mut random(11));
        let fresh = |instructions| quick_scorer(&network, instructions);
        let mut alone = fresh(Instructions::Plain);
        let mut together = Vec::from_iter(Instructions::available().into_iter().map(fresh));
        for count in (1..=SIBLINGS).rev().chain(1..=SIBLINGS) {
            let siblings = Vec::from_iter((0..count).map(|_| example(&shape, random).0));
            let kinds = 1 + random.below(4);
            let views = Vec::from_iter((0..count).map(|_| random.below(kinds)));
            let expected = Vec::from_iter(siblings.iter().map(|words| alone.score(0, words)));
            for scorer in &mut together {
                siblings.iter().enumerate().for_each(|(nth, words)| scorer.set_inputs(nth, words));
                assert_eq!(scorer.score_siblings(&views)[..count], expected, "{shape:?}");
            }
        }
    }
}

#[test]
fn a_unit_counts_once_in_integers_whichever_others_fire() {
    // Each input fires one unit, so that either half of a panel may run out of firing units first.
    const UNITS: usize = 256;
    for above in [20, 70] {
        let shape = Shape::new(Input::Bits, UNITS, &[UNITS, above], Output::Linear).unwrap();
        let (random, mut layers) = (&mut random(12), seasoned(shape, &mut random(13)).layers());
        let identity = (0..UNITS * UNITS).map(|index| f32::from(index % (UNITS + 1) == 0));
        layers[0] = Dense { weights: identity.collect(), biases: vec![0.0; UNITS] };
        let network = Network::from_layers(shape, &layers);
        for instructions in Instructions::available() {
            let mut scorer = quick_scorer(&network, instructions);
            for unit in 0..UNITS {
                let mut words = [0; UNITS / 64];
                for input in [unit, random.below(UNITS)] {
                    words[input / 64] |= 1 << (input % 64);
                    let error = scorer.score(0, &words) - score(&network, &words);
                    assert!(error.abs() < 0.002, "{words:?} on {instructions:?}: {error}");
                }
            }
        }
    }
}

#[test]
fn no_inputs_overflow_the_integers() {
    // Every weight pulls the same way, and every input is on.
    let shape = Shape::new(Input::Bits, 640, &[300, 2], Output::Linear).unwrap();
    for sign in [1.0, -1.0] {
        let layer = |inputs: usize, units, weight| Dense {
            weights: vec![weight; inputs * units],
            biases: vec![50.0; units],
        };
        let layers = [layer(640, 300, 7.0), layer(300, 2, sign * 3.0), layer(2, 1, 1e-7)];
        let (network, words) = (Network::from_layers(shape, &layers), [u64::MAX; 10]);
        let found = Scorer::quick(Frozen::new(network.clone())).score(0, &words);
        assert!((found - score(&network, &words)).abs() < 0.02, "{found}");
    }
}

#[test]
fn tanh_is_within_a_millionth() {
    for x in (-12_000..=12_000).map(|step| step as f32 / 1000.0) {
        assert!((f64::from(forward::tanh(x)) - f64::from(x).tanh()).abs() < 1e-6, "{x}");
    }
}

#[test]
fn a_score_does_not_depend_on_the_positions_beside_it() {
    for shape in shapes() {
        let mut random = random(9);
        let network = seasoned(shape, &mut random);
        for count in (1..=20).chain([37]) {
            let distinct = Vec::from_iter((0..count).map(|_| example(&shape, &mut random).0));
            // Some positions come twice, as mirror images do.
            let repeated = (0..count).map(|_| distinct[random.below(count)].clone()).collect();
            for positions in [repeated, distinct] {
                let scores = network.score(&mut Scratch::new(&shape), &positions.concat()).to_vec();
                let alone = positions.iter().map(|words| score(&network, words).to_bits());
                assert!(scores.into_iter().map(f32::to_bits).eq(alone), "{shape:?}");
            }
        }
    }
}
