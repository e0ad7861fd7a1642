//! The value of one setting, to and from text.

use std::time::Duration;

use toml_writer::ToTomlValue;

use crate::error::{Result, quote, refuse};
use crate::notation::{read_count, read_duration};

pub(crate) trait Value: Default {
    /// Reads the value without its quotes.
    fn read(text: &str) -> Result<Self>;
    /// Writes it as TOML.
    fn write(&self) -> String;
}

impl Value for String {
    fn read(text: &str) -> Result<Self> {
        Ok(text.into())
    }

    fn write(&self) -> String {
        self.to_toml_value()
    }
}

impl Value for u64 {
    fn read(text: &str) -> Result<Self> {
        read_count(text)
    }

    fn write(&self) -> String {
        // TOML's integers are signed.
        if i64::try_from(*self).is_ok() { self.to_string() } else { self.to_string().write() }
    }
}

impl Value for f64 {
    fn read(text: &str) -> Result<Self> {
        let Ok(number) = text.parse() else {
            refuse!("{} is not a number such as 0.25", quote(text))
        };
        Ok(number)
    }

    fn write(&self) -> String {
        format!("{self:?}")
    }
}

impl Value for Vec<usize> {
    fn read(text: &str) -> Result<Self> {
        let parts = text
            .split(|c: char| c.is_whitespace() || ",[]()".contains(c))
            .filter(|part| !part.is_empty());
        // A leading zero shows that a comma marked thousands: `1,024`.
        let size = |part: &str| part.parse().ok().filter(|_| part == "0" || !part.starts_with('0'));
        let Some(sizes) = parts.map(size).collect() else {
            refuse!("{} is not a list of sizes such as [64, 32]", quote(text));
        };
        Ok(sizes)
    }

    fn write(&self) -> String {
        format!("{self:?}")
    }
}

impl Value for Option<Duration> {
    fn read(text: &str) -> Result<Self> {
        (!text.is_empty()).then(|| read_duration(text)).transpose()
    }

    fn write(&self) -> String {
        self.map_or(String::new(), |time| humantime::format_duration(time).to_string()).write()
    }
}

/// Makes an enum a setting, whose value is the name of a variant.
macro_rules! choices {
    ($kind:ident: $($name:literal => $choice:ident),+) => {
        impl Value for $kind {
            fn read(text: &str) -> Result<Self> {
                match text.to_lowercase().as_str() {
                    $($name => Ok(Self::$choice),)+
                    _ => refuse!("{} is not one of: {}", quote(text), [$($name),+].join(", ")),
                }
            }

            fn write(&self) -> String {
                match self { $(Self::$choice => format!("\"{}\"", $name)),+ }
            }
        }
    };
}
pub(crate) use choices;
