//! How the library's enums are spelt in flags and settings.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::eval::System;
use crate::eval::aligned::Split;
use crate::message::style::Form;
use crate::model::input::Part;
use crate::model::runtime::DevicePreference;

macro_rules! values {
    ($type:ty { $($variant:ident = $name:literal $(: $help:literal)?),+ $(,)? }) => {
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($name)$(.help($help))?),+
                })
            }
        }
    };
}

values!(Form {
    Auto = "auto": "Learn the form from the history",
    Conventional = "conventional",
    Area = "area",
    Plain = "plain",
});
values!(Part { History = "history", Routing = "routing", Sketch = "sketch" });
values!(DevicePreference {
    Auto = "auto": "CUDA where it is set up and faster for the job",
    Cpu = "cpu",
    Cuda = "cuda",
});
values!(Split { Train = "train", Valid = "valid", Test = "test" });
values!(System {
    Model = "model": "gitmsg itself",
    Nngen = "nngen": "The subject of the most similar earlier diff",
    Template = "template": "\"Update FILE\"",
});
