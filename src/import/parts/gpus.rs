//! Numbers GPUs so that one UUID is one GPU, even under two endpoints, and two hosts' GPU 0 are two.

use crate::{
    model::{Map, Set},
    source::json::{Json, Lookup},
};

#[derive(Default)]
pub struct Gpus {
    by_identity: Map<String, u16>,
    taken: Set<u16>,
    highest: u16,
}

impl Gpus {
    pub fn number(&mut self, gpu: &Json<'_>) -> u16 {
        let index = gpu.number_at("gpu_index").unwrap_or(0.0) as u16;
        let identity = format!("{} {index}", gpu.text_at("gpu_uuid|GPU UUID").unwrap_or_default());
        if let Some(known) = self.by_identity.get(&identity) {
            return *known;
        }
        let number = if self.taken.contains(&index) {
            self.highest.saturating_add(1)
        } else {
            index
        };
        self.taken.insert(number);
        self.highest = self.highest.max(number);
        self.by_identity.insert(identity, number);
        number
    }
}
