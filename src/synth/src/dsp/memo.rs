//! Keeps the last result of a calculation whose inputs seldom change.

#[derive(Clone, Copy)]
pub struct Memo<Inputs, Value>(Option<(Inputs, Value)>);

impl<Inputs, Value> Default for Memo<Inputs, Value> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Inputs: Copy + PartialEq, Value> Memo<Inputs, Value> {
    #[inline]
    pub fn get(&mut self, inputs: Inputs, calculate: impl FnOnce(Inputs) -> Value) -> &Value {
        if self.0.as_ref().is_some_and(|(last, _)| *last != inputs) {
            self.0 = None;
        }
        &self.0.get_or_insert_with(|| (inputs, calculate(inputs))).1
    }
}
