//! The order in which to try a machine's graphics adapters.

use wgpu::{Adapter, DeviceType, PowerPreference};

/// Sorts adapters for trying one after another: the fast one of a laptop's two comes first, and software last.
/// `WGPU_POWER_PREF=low` puts the frugal one first. Those of one kind keep their order.
pub fn rank_adapters(adapters: &mut [Adapter]) {
    let preference = PowerPreference::from_env().unwrap_or(PowerPreference::HighPerformance);
    adapters.sort_by_cached_key(|adapter| rank(adapter.get_info().device_type, preference));
}

fn rank(device: DeviceType, preference: PowerPreference) -> u8 {
    match device {
        DeviceType::IntegratedGpu if preference == PowerPreference::LowPower => 0,
        DeviceType::DiscreteGpu => 1,
        DeviceType::IntegratedGpu => 2,
        // OpenGL does not say what its device is.
        DeviceType::Other => 3,
        DeviceType::VirtualGpu => 4,
        DeviceType::Cpu => 5,
    }
}

#[test]
fn a_laptop_gets_its_fast_adapter_unless_it_asks_for_the_frugal_one() {
    use DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};

    let order = |preference| {
        let mut devices = [Cpu, IntegratedGpu, DiscreteGpu];
        devices.sort_by_key(|device| rank(*device, preference));
        devices
    };
    assert_eq!(order(PowerPreference::HighPerformance), [DiscreteGpu, IntegratedGpu, Cpu]);
    assert_eq!(order(PowerPreference::LowPower), [IntegratedGpu, DiscreteGpu, Cpu]);
}
