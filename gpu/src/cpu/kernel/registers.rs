//! Gives each step of a kernel a register, and uses one again once its value has been read for the last time.

use flipwire_graph::kernel::{Op, Steps};

pub(super) struct Instruction {
    pub(super) op: Op,
    pub(super) inputs: [usize; 3],
    pub(super) output: usize,
    /// Whether it also holds its result between 0 and 1, as a third of a colour filter's steps do.
    pub(super) saturates: bool,
}

#[derive(Default)]
pub(super) struct Allocation {
    pub(super) register_count: usize,
    /// The registers that are filled once, with a literal or a uniform.
    pub(super) fixed: Vec<(usize, Op)>,
    pub(super) instructions: Vec<Instruction>,
    pub(super) color: [usize; 4],
}

impl Allocation {
    pub(super) fn new(steps: &Steps) -> Self {
        const NEVER: usize = usize::MAX;
        let is_fixed = |op| matches!(op, Op::Number(_) | Op::Word(_) | Op::Input(_) | Op::InputWord(_));
        let mut last_reads = vec![NEVER; steps.list.len()];
        for (place, step) in steps.list.iter().enumerate() {
            step.reads()
                .filter(|read| !is_fixed(steps.list[*read].op))
                .for_each(|read| last_reads[read] = place);
        }
        steps.color.iter().for_each(|place| last_reads[*place as usize] = NEVER);

        let mut allocation = Self::default();
        let mut registers: Vec<usize> = Vec::new();
        let mut free = Vec::new();
        for (place, step) in steps.list.iter().enumerate() {
            let mut inputs = [0; 3];
            for (input, read) in inputs.iter_mut().zip(step.reads()) {
                *input = registers[read];
                if last_reads[read] == place {
                    last_reads[read] = NEVER;
                    free.push(*input);
                }
            }
            let output = free.pop_if(|_| !is_fixed(step.op)).unwrap_or(allocation.register_count);
            allocation.register_count = allocation.register_count.max(output + 1);
            registers.push(output);
            if is_fixed(step.op) {
                allocation.fixed.push((output, step.op));
            } else if let Some(last) = allocation.instructions.last_mut()
                && matches!((last.op, step.op), (Op::Multiply | Op::MultiplyAdd, Op::Saturate))
                && [last.output, inputs[0]] == [output; 2]
            {
                last.saturates = true;
            } else {
                allocation.instructions.push(Instruction { op: step.op, inputs, output, saturates: false });
            }
        }
        Self { color: steps.color.map(|place| registers[place as usize]), ..allocation }
    }
}
