//! All that the bot has learned, and the file that holds it.

use std::sync::LazyLock;

use super::network::{self, Network};
use super::patterns::{self, Patterns};

/// The file has a signed byte for each of the network's parameters, and then for each of the patterns'. A byte is the
/// parameter times its scale. The module `training` writes it.
pub const FILE: &[u8] = include_bytes!("weights.bin");
pub const NETWORK_SCALE: f32 = 64.0;
pub const PATTERN_SCALE: f32 = 16.0;

pub static MODEL: LazyLock<Model> = LazyLock::new(|| Model::new(&Parameters::read(FILE)));

#[derive(Clone)]
pub struct Parameters {
    pub network: Vec<f32>,
    pub patterns: Vec<f32>,
}

impl Parameters {
    pub fn read(file: &[u8]) -> Self {
        assert_eq!(file.len(), network::PARAMETERS + patterns::PARAMETERS, "weights.bin is of another shape");
        let read = |bytes: &[u8], scale| bytes.iter().map(|&byte| f32::from(byte as i8) / scale).collect();
        let (network, patterns) = file.split_at(network::PARAMETERS);
        Self { network: read(network, NETWORK_SCALE), patterns: read(patterns, PATTERN_SCALE) }
    }
}

pub struct Model {
    pub network: Network,
    pub patterns: Patterns,
}

impl Model {
    pub fn new(parameters: &Parameters) -> Self {
        Self { network: Network::new(&parameters.network), patterns: Patterns::new(&parameters.patterns) }
    }
}
