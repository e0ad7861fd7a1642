//! The messages of `onnx.proto` that a model needs, with only the fields that it needs.

use prost::encoding::WireType;

use crate::store::protobuf::{Message, has_fields};

/// Old enough for every runtime in use.
const IR_VERSION: i64 = 7;
const OPERATOR_SET: i64 = 13;
/// ONNX's numbers for the types of a tensor, and for an attribute that is an integer.
pub(super) const FLOAT: i64 = 1;
pub(super) const INT64: i64 = 7;
const INTEGER_ATTRIBUTE: i64 = 2;

/// `ModelProto`. The manual is its only metadata.
pub(super) fn model(version: i64, description: &str, graph: Message, manual: &str) -> Message {
    Message::default()
        .integer(1, IR_VERSION)
        .text(2, "afterstate")
        .text(3, env!("CARGO_PKG_VERSION"))
        .integer(5, version)
        .text(6, description)
        .nested(7, [graph])
        .nested(8, [Message::default().integer(2, OPERATOR_SET)])
        .nested(14, [Message::default().text(1, "afterstate").text(2, manual)])
}

/// Whether these are the bytes of an ONNX file, whoever wrote it: it has a version and a graph.
pub(crate) fn is_onnx(bytes: &[u8]) -> bool {
    has_fields(bytes, &[(1, WireType::Varint), (7, WireType::LengthDelimited)])
}

/// `GraphProto`.
pub(super) fn graph(
    name: &str,
    nodes: Vec<Message>,
    constants: Vec<Message>,
    [input, output]: [Message; 2],
) -> Message {
    let inside = Message::default().nested(1, nodes).text(2, name).nested(5, constants);
    inside.nested(11, [input]).nested(12, [output])
}

/// `NodeProto`.
pub(super) fn node(
    operator: &str,
    inputs: &[&str],
    output: &str,
    attributes: &[(&str, i64)],
) -> Message {
    let attribute = |&(name, value): &(&str, i64)| {
        Message::default().text(1, name).integer(3, value).integer(20, INTEGER_ATTRIBUTE)
    };
    let node = inputs.iter().fold(Message::default(), |node, input| node.text(1, input));
    node.text(2, output).text(4, operator).nested(5, attributes.iter().map(attribute))
}

/// `TensorProto`.
pub(super) fn tensor(name: &str, shape: &[usize], kind: i64, bytes: Vec<u8>) -> Message {
    let shaped = shape.iter().fold(Message::default(), |it, &size| it.integer(1, size as i64));
    shaped.integer(2, kind).text(8, name).bytes(9, bytes)
}

/// `ValueInfoProto`, for any number of floats, or of rows of `width` floats.
pub(super) fn batch(name: &str, width: Option<usize>) -> Message {
    let rows = Message::default().text(2, "N");
    let columns = width.map(|width| Message::default().integer(1, width as i64));
    let shape = Message::default().nested(1, [rows]).nested(1, columns);
    let tensor = Message::default().integer(1, FLOAT).nested(2, [shape]);
    Message::default().text(1, name).nested(2, [Message::default().nested(1, [tensor])])
}
