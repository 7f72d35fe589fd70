//! Carries whole MIDI messages, system exclusive ones too, to the audio callback.

use rtrb::{Consumer, Producer, RingBuffer};

/// Four seconds of a saturated MIDI cable, with each message's length.
const QUEUE_BYTES: usize = 32 << 10;
/// Longer messages are dropped. The longest that tunes anything has 521 bytes.
const MAX_MESSAGE_BYTES: usize = 1024;

pub struct Sender(Producer<u8>);
pub struct Receiver(Consumer<u8>);

pub fn channel() -> (Sender, Receiver) {
    let (producer, consumer) = RingBuffer::new(QUEUE_BYTES);
    (Sender(producer), Receiver(consumer))
}

impl Sender {
    /// Queues all of `message` after its length, or drops it. The queue fills only when the device
    /// has stopped, and the next device starts with no notes.
    pub fn send(&mut self, message: &[u8]) {
        if message.len() <= MAX_MESSAGE_BYTES
            && let Ok(room) = self.0.write_chunk_uninit(2 + message.len())
        {
            let length = (message.len() as u16).to_le_bytes();
            room.fill_from_iter(length.iter().chain(message).copied());
        }
    }
}

impl Receiver {
    /// Calls `play` with each message that has arrived.
    pub fn drain(&mut self, mut play: impl FnMut(&[u8])) {
        let mut buffer = [0; MAX_MESSAGE_BYTES];
        while let Ok(low) = self.0.pop() {
            // A message arrives all at once, so the rest of it is there.
            let mut next = || self.0.pop().unwrap_or_default();
            let message = &mut buffer[..u16::from_le_bytes([low, next()]).into()];
            message.fill_with(next);
            play(message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_arrive_whole_or_not_at_all() {
        let (mut sender, mut receiver) = channel();
        let dump: Vec<u8> = (0..408).map(|index| index as u8).collect();
        for _ in 0..3 {
            sender.send(&[0x90, 60, 1]);
            sender.send(&[0; MAX_MESSAGE_BYTES + 1]);
            (0..100).for_each(|_| sender.send(&dump));
            let mut arrived = Vec::new();
            receiver.drain(|message| arrived.push(message.to_vec()));
            assert_eq!(arrived[0], [0x90, 60, 1]);
            assert_eq!(arrived[1..], vec![dump.clone(); (QUEUE_BYTES - 5) / 410]);
        }
    }
}
