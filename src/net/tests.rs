use super::*;
use crate::random::Purpose;

fn random(index: u64) -> Random {
    Random::new(7, Purpose::Sample, index)
}

/// The two unrolled shapes, and others that reach every tile size, depth and padding.
fn shapes() -> Vec<Shape> {
    let shapes: [(_, _, &[usize], _); 6] = [
        (Input::Numbers, 9, &[18, 9], Output::Linear),
        (Input::Bits, 18, &[64, 32], Output::Linear),
        (Input::Numbers, 42, &[5], Output::Linear),
        (Input::Bits, 150, &[250, 20], Output::Tanh),
        (Input::Bits, 64, &[33], Output::Tanh),
        (Input::Bits, 7, &[40, 17, 35, 11], Output::Linear),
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

/// The textbook forward pass, up to the output's sum.
fn textbook_sum(layers: &[Dense], inputs: &[f64]) -> f64 {
    let mut values = inputs.to_vec();
    for (index, Dense { weights, biases }) in layers.iter().enumerate() {
        let sum = |unit: usize| {
            let terms = values
                .iter()
                .enumerate()
                .map(|(i, x)| x * f64::from(weights[i * biases.len() + unit]));
            f64::from(biases[unit]) + terms.sum::<f64>()
        };
        let floor = if index + 1 == layers.len() { f64::MIN } else { 0.0 };
        values = (0..biases.len()).map(|unit| sum(unit).max(floor)).collect();
    }
    values[0]
}

fn score(network: &Network, words: &[u64]) -> f32 {
    let mut scores = Vec::new();
    network.score(&mut Scratch::new(&network.shape), words, &mut scores);
    scores[0]
}

#[test]
fn scores_agree_with_the_textbook() {
    for shape in shapes() {
        let network = Network::random(shape, 0.2, &mut random(0));
        let (words, values) = example(&shape, &mut random(1));
        let sum = textbook_sum(&network.layers(), &values);
        let expected = if shape.output == Output::Tanh { sum.tanh() } else { sum };
        assert!((f64::from(score(&network, &words)) - expected).abs() < 1e-5, "{shape:?}");
    }
}

#[test]
fn gradients_agree_with_finite_differences() {
    let target = 0.3;
    for shape in shapes() {
        let network = Network::random(shape, 0.2, &mut random(2));
        let (words, values) = example(&shape, &mut random(3));
        let loss = |layers: &[Dense]| match (shape.output, textbook_sum(layers, &values)) {
            (Output::Linear, sum) => (sum - target).powi(2),
            (Output::Tanh, sum) => 2.0 * (sum.cosh().ln() - target * sum),
        };
        let mut trainer = Trainer::new(network.clone(), Optimiser::Adam, 0.9, 0.0);
        let weights = trainer.add_up_gradient(&words, &[target as f32], &mut random(0)).to_vec();
        let gradients = Network { weights, ..network.clone() }.layers();

        let (mut picks, mut nonzero) = (random(4), 0);
        for trial in 0..300 {
            let layer = picks.below(gradients.len());
            let (is_bias, pick) = (trial % 3 == 0, picks.bits() as usize);
            let entry = |layers: &mut [Dense], change: f32| {
                let Dense { weights, biases } = &mut layers[layer];
                let numbers = if is_bias { biases } else { weights };
                let at = pick % numbers.len();
                numbers[at] += change;
                f64::from(numbers[at])
            };
            let (mut up, mut down) = (network.layers(), network.layers());
            let distance = entry(&mut up, 1e-6) - entry(&mut down, -1e-6);
            let (slope, found) =
                ((loss(&up) - loss(&down)) / distance, entry(&mut gradients.clone(), 0.0));
            assert!(
                (found - slope).abs() < 1e-4 * (1.0 + slope.abs()),
                "{shape:?}: {found} for {slope}"
            );
            nonzero += usize::from(found != 0.0);
        }
        assert!(nonzero > 50, "{shape:?}");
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
        let weights = trainer.add_up_gradient(&[1], &[0.0], &mut random).to_vec();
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
    trainer.learn(&[1], &[1.0], 0.01, &mut random(0));
    for layer in trainer.network.layers() {
        assert!((layer.weights[0] - 0.51).abs() < 1e-6 && (layer.biases[0] - 0.01).abs() < 1e-6);
    }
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
                for _ in 0..100 {
                    let inputs: Vec<_> =
                        (0..batch).flat_map(|_| example(&shape, &mut random).0).collect();
                    trainer.learn(&inputs, &[0.5, -1.0, 0.0][..batch], 0.002, &mut random);
                    trainer.score(&inputs, &mut scores);
                }
                scores
                    .iter()
                    .chain(trainer.network.numbers().iter())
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
fn updating_the_first_layer_gives_the_bits_of_a_fresh_computation() {
    for shape in shapes() {
        for instructions in Instructions::available() {
            let mut random = random(8);
            let network = Network { instructions, ..Network::random(shape, 0.3, &mut random) };
            for frozen in [Frozen::rounded(network.clone()), Frozen::new(network)] {
                let mut scorer = Scorer::new(frozen.clone());
                for _ in 0..100 {
                    let (words, _) = example(&shape, &mut random);
                    assert_eq!(
                        scorer.score(random.below(2), &words),
                        score(frozen.network(), &words)
                    );
                }
            }
        }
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
        let (network, mut scores) = (Network::random(shape, 0.3, &mut random), Vec::new());
        let positions: Vec<_> = (0..37).map(|_| example(&shape, &mut random).0).collect();
        network.score(&mut Scratch::new(&shape), &positions.concat(), &mut scores);
        assert_eq!(scores, Vec::from_iter(positions.iter().map(|words| score(&network, words))));
    }
}
