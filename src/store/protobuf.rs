//! Protocol-buffer messages, made field by field. Deriving them would lengthen the first build.

use prost::encoding::{self, DecodeContext, WireType};

#[derive(Default)]
pub(super) struct Message(pub Vec<u8>);

impl Message {
    pub(super) fn integer(mut self, field: u32, value: i64) -> Self {
        encoding::int64::encode(field, &value, &mut self.0);
        self
    }

    pub(super) fn float(mut self, field: u32, value: f32) -> Self {
        encoding::float::encode(field, &value, &mut self.0);
        self
    }

    pub(super) fn double(mut self, field: u32, value: f64) -> Self {
        encoding::double::encode(field, &value, &mut self.0);
        self
    }

    pub(super) fn text(self, field: u32, value: &str) -> Self {
        self.bytes(field, value.into())
    }

    pub(super) fn bytes(mut self, field: u32, value: Vec<u8>) -> Self {
        encoding::bytes::encode(field, &value, &mut self.0);
        self
    }

    /// One message, or several for a repeated field.
    pub(super) fn nested(self, field: u32, values: impl IntoIterator<Item = Self>) -> Self {
        values.into_iter().fold(self, |message, value| message.bytes(field, value.0))
    }
}

/// Whether the bytes are a whole message that has all of these fields.
pub(super) fn has_fields(mut bytes: &[u8], fields: &[(u32, WireType)]) -> bool {
    let mut missing = fields.to_vec();
    while let Ok((field, kind)) = encoding::decode_key(&mut bytes)
        && encoding::skip_field(kind, field, &mut bytes, DecodeContext::default()).is_ok()
    {
        missing.retain(|&it| it != (field, kind));
        if bytes.is_empty() {
            return missing.is_empty();
        }
    }
    false
}
