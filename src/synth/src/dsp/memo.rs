//! Keeps the last result of a calculation whose inputs seldom change.

#[derive(Clone, Copy)]
pub struct Memo<Inputs, Value>(Option<(Inputs, Value)>);

impl<Inputs, Value> Default for Memo<Inputs, Value> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Inputs: Copy + PartialEq, Value: Copy> Memo<Inputs, Value> {
    #[inline]
    pub fn get(&mut self, inputs: Inputs, calculate: impl FnOnce(Inputs) -> Value) -> Value {
        match self.0 {
            Some((last, value)) if last == inputs => value,
            _ => self.0.insert((inputs, calculate(inputs))).1,
        }
    }
}
