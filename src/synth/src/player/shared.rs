//! A sound that any thread may change while a player plays it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::channel::Channel;
use super::fade::Ramp;
use super::track::{self, Track};
use super::{CHANNELS, Player, tracks};
use crate::dsp::TICK;
use crate::error::Error;
use crate::params::Param;
use crate::params::table::Global;
use crate::setup::Setup;
use crate::sound::{Knob, Sound};

/// How a player goes from one sound to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switching {
    /// As an instrument does: a new part takes over the engine in its place, and held notes go on.
    AtOnce,
    /// As for someone who is asleep: every part that comes or goes fades for a second.
    Gently,
}

/// A sound that any thread may change while a [`Player`] plays it.
///
/// [`get`](Self::get), [`set`](Self::set), [`revision`](Self::revision) and [`apply`](Self::apply)
/// suit the audio thread. The other methods allocate and lock, and do all the work of a change.
pub struct SharedSound {
    /// The bits of each knob's value.
    values: Box<[AtomicU32]>,
    revision: AtomicU64,
    switching: Switching,
    stored: Mutex<Stored>,
    /// It is locked while a new sound is written, so that the player takes that together with its values.
    mailbox: Mutex<Mailbox>,
}

struct Stored {
    /// Its knobs are stale.
    sound: Sound,
    /// That of the present player.
    setup: Option<Setup>,
    /// For each part, its channel's ID and the notes that its engine has room for.
    channels: Vec<(usize, usize)>,
    next_id: usize,
}

/// What passes between the threads. The audio thread neither makes nor frees any of it.
#[derive(Default)]
struct Mailbox {
    /// The next sound if it `is_new`, and else the last.
    sound: Box<Sound>,
    is_new: bool,
    ids: Vec<usize>,
    arriving: Vec<Channel>,
    gone: Vec<Channel>,
}

impl SharedSound {
    /// Starts as a copy of `sound`.
    pub fn new(sound: &Sound, switching: Switching) -> Self {
        let stored = Stored { sound: sound.clone(), setup: None, channels: Vec::new(), next_id: 0 };
        let shared = Self {
            values: (0..Knob::COUNT).map(|_| AtomicU32::new(0)).collect(),
            revision: AtomicU64::new(0),
            switching,
            stored: Mutex::new(stored),
            mailbox: Mutex::default(),
        };
        shared.replace(sound);
        shared
    }

    /// A knob's plain value.
    pub fn get(&self, knob: impl Into<Knob>) -> f32 {
        f32::from_bits(self.values[knob.into().index()].load(Relaxed))
    }

    /// Sets a knob to the nearest value that it takes.
    pub fn set(&self, knob: impl Into<Knob>, value: f32) {
        let knob = knob.into();
        self.values[knob.index()].store(knob.param().domain().clamp(value).to_bits(), Relaxed);
        self.revision.fetch_add(1, Release);
    }

    /// A number that changes whenever the sound does.
    pub fn revision(&self) -> u64 {
        self.revision.load(Acquire)
    }

    /// The sound as it stands.
    pub fn sound(&self) -> Sound {
        self.current(&lock(&self.stored))
    }

    fn current(&self, stored: &Stored) -> Sound {
        let mut sound = stored.sound.clone();
        sound.knobs().for_each(|knob| sound.set(knob, self.get(knob)));
        sound
    }

    /// A player that [`apply`](Self::apply) keeps up to date. Any earlier one must play no more.
    pub fn connect(&self, setup: Setup) -> Result<Player, Error> {
        let mut stored = lock(&self.stored);
        let sound = self.current(&stored);
        let (player, parts) = (Player::new(setup, &sound)?, sound.parts().len());
        stored.channels =
            (0..parts).map(|part| (part, track::voices(setup, &sound, part))).collect();
        (stored.setup, stored.next_id) = (Some(setup), parts);
        *lock(&self.mailbox) = Mailbox { gone: Vec::with_capacity(CHANNELS), ..Mailbox::default() };
        Ok(player)
    }

    /// Takes over all of `sound`, except a first seed of 0. Parts that play already keep their engines.
    pub fn replace(&self, sound: &Sound) {
        let (mut stored, mut sound) = (lock(&self.stored), sound.clone());
        if sound.seed() == 0 {
            let seed = Knob::Part(0, Global::Seed.into());
            sound.set(seed, self.get(seed));
        }
        let arriving = self.prepare(&mut stored, &sound);
        let (ids, copy) = (Vec::from_iter(stored.channels.iter().map(|it| it.0)), sound.clone());
        let mut mailbox = lock(&self.mailbox);
        mailbox.arriving.retain(|channel| ids.contains(&channel.id));
        mailbox.arriving.extend(arriving);
        mailbox.gone.clear();
        (*mailbox.sound, mailbox.ids, mailbox.is_new) = (copy, ids, stored.setup.is_some());
        let of_scene = Param::of_scene().iter().map(|param| param.id().into());
        of_scene.chain(sound.knobs()).for_each(|knob| self.set(knob, sound.get(knob)));
        stored.sound = sound;
    }

    /// Finds a channel for each part, and returns those that had to be made.
    fn prepare(&self, stored: &mut Stored, sound: &Sound) -> Vec<Channel> {
        let Some(setup) = stored.setup else { return Vec::new() };
        let [mut old, mut sound] = [self.current(stored), sound.clone()];
        [&mut old, &mut sound].into_iter().for_each(Sound::separate_seeds);
        let (is_gentle, parts) = (self.switching == Switching::Gently, sound.parts());
        let mut unused = Vec::from_iter(stored.channels.drain(..).map(Some));
        let mut take = |part: usize, at: usize| {
            unused.get_mut(at)?.take_if(|(_, voices)| *voices >= track::voices(setup, &sound, part))
        };
        let by_name = |part: usize| {
            let is_same = |&at: &usize| {
                let (was, now) = (&old.parts()[at], &parts[part]);
                was.name == now.name && (!is_gentle || was.patch.seed() == now.patch.seed())
            };
            (0..old.parts().len()).filter(is_same).find_map(|at| take(part, at))
        };
        let (named, mut made) = (Vec::from_iter((0..parts.len()).map(by_name)), Vec::new());
        for (part, named) in named.into_iter().enumerate() {
            parts[part].patch.prepare(setup.sample_rate);
            let kept = named.or_else(|| (!is_gentle).then(|| take(part, part))?);
            stored.channels.push(kept.unwrap_or_else(|| {
                let track = Track::new(setup, &sound, part).expect("a player runs at this rate");
                made.push(Channel::new(track, stored.next_id));
                stored.next_id += 1;
                (stored.next_id - 1, track::voices(setup, &sound, part))
            }));
        }
        made
    }

    /// Gives `player` the whole sound, each value by way of `adjust`. It never waits. It returns
    /// `false` if it must be called again, as it must while a new sound is being written.
    pub fn apply(&self, player: &mut Player, adjust: impl Fn(Knob, f32) -> f32) -> bool {
        let Ok(mut mailbox) = self.mailbox.try_lock() else { return false };
        let Mailbox { sound, is_new, ids, arriving, gone } = &mut *mailbox;
        let room = gone.capacity() - gone.len();
        gone.extend(player.channels.extract_if(.., |it| it.is_gone()).take(room));
        if player.channels.len() + arriving.len() > CHANNELS {
            return false;
        }
        let is_new = std::mem::take(is_new);
        if is_new {
            // A scene that plays on must not jump because the part before it has left.
            let stays = player.channels.iter().any(|channel| ids.contains(&channel.id));
            let seed = player.score.modulator_seed();
            player.score.kept_seed = (stays && self.switching == Switching::Gently).then_some(seed);
            std::mem::swap(&mut player.score.sound, sound);
            self.switch(player, ids, arriving);
        }
        let Player { score, channels, frame, .. } = player;
        score.sound.knobs().for_each(|knob| score.sound.set(knob, adjust(knob, self.get(knob))));
        score.sound.separate_seeds();
        score.glide(*frame);
        tracks(channels).for_each(|(part, track)| track.follow(score, part, is_new));
        channels.iter().all(|channel| channel.part.is_some())
    }

    fn switch(&self, player: &mut Player, ids: &[usize], arriving: &mut Vec<Channel>) {
        let seconds = match self.switching {
            _ if player.frame == 0 || player.is_paused() => 0.0,
            Switching::AtOnce => 0.03,
            Switching::Gently => 1.0,
        };
        for (channel, delay) in arriving.iter_mut().zip((TICK as i64..).step_by(TICK)) {
            (channel.part, channel.presence) = (None, Ramp::at(0.0));
            if seconds > 0.0 && self.switching == Switching::AtOnce {
                channel.track_mut().into_iter().for_each(|track| track.start_cold(delay));
            }
        }
        player.channels.append(arriving);
        let place = |id: usize| ids.iter().position(|&wanted| wanted == id);
        let mut moves = [None; crate::MAX_PARTS];
        for channel in &mut player.channels {
            place(channel.id).into_iter().for_each(|part| moves[part] = channel.part);
            channel.part = place(channel.id);
            channel
                .presence
                .head_for(channel.part.is_some().into(), seconds * player.timeline.sample_rate);
        }
        player.score.move_levels(&moves);
        player.channels.sort_unstable_by_key(|channel| channel.part);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
