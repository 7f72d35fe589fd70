//! Gets from the window's thread to a VST3 host's main thread.

pub use platform::Wakeup;

/// On X11 the window has a thread of its own. It writes to a socket that the host's run loop watches.
#[cfg(target_os = "linux")]
mod platform {
    use std::io::{Read, Write};
    use std::os::fd::AsRawFd;
    use std::os::unix::net::UnixStream;
    use std::sync::Arc;

    use vst3::Steinberg::IPlugFrame;
    use vst3::Steinberg::Linux::*;
    use vst3::{Class, ComPtr, ComWrapper};

    use sough_editor::catch;

    pub struct Wakeup {
        run_loop: ComPtr<IRunLoop>,
        listener: ComPtr<IEventHandler>,
        sender: Arc<UnixStream>,
    }

    struct Listener {
        receiver: UnixStream,
        work: Box<dyn Fn()>,
    }

    impl Class for Listener {
        type Interfaces = (IEventHandler,);
    }

    impl IEventHandlerTrait for Listener {
        unsafe fn onFDIsSet(&self, _: FileDescriptor) {
            while (&self.receiver).read(&mut [0; 256]).is_ok_and(|count| count > 0) {}
            catch(&self.work);
        }
    }

    impl Wakeup {
        /// Fails if the host has no run loop.
        pub fn new(frame: Option<ComPtr<IPlugFrame>>, work: impl Fn() + 'static) -> Option<Self> {
            let (run_loop, (sender, receiver)) =
                (frame?.cast::<IRunLoop>()?, UnixStream::pair().ok()?);
            sender.set_nonblocking(true).and(receiver.set_nonblocking(true)).ok()?;
            let descriptor = receiver.as_raw_fd();
            let listener = ComWrapper::new(Listener { receiver, work: Box::new(work) });
            let listener = listener.to_com_ptr::<IEventHandler>()?;
            unsafe { run_loop.registerEventHandler(listener.as_ptr(), descriptor) };
            Some(Self { run_loop, listener, sender: Arc::new(sender) })
        }

        /// A function that has the work done. It must not outlive this value.
        pub fn trigger(&self) -> impl Fn() + Send + Sync + 'static {
            let sender = self.sender.clone();
            // A full socket will wake the host just as well.
            move || _ = (&*sender).write(&[0])
        }
    }

    impl Drop for Wakeup {
        fn drop(&mut self) {
            unsafe { self.run_loop.unregisterEventHandler(self.listener.as_ptr()) };
        }
    }
}

/// Elsewhere the window already runs on the main thread.
#[cfg(not(target_os = "linux"))]
mod platform {
    use std::rc::Rc;

    use vst3::ComPtr;
    use vst3::Steinberg::IPlugFrame;

    #[derive(Clone)]
    pub struct Wakeup(Rc<dyn Fn()>);

    // SAFETY: only the window uses the trigger, and on these systems it stays on the thread that made it.
    unsafe impl Send for Wakeup {}
    unsafe impl Sync for Wakeup {}

    impl Wakeup {
        pub fn new(_: Option<ComPtr<IPlugFrame>>, work: impl Fn() + 'static) -> Option<Self> {
            Some(Self(Rc::new(work)))
        }

        pub fn trigger(&self) -> impl Fn() + Send + Sync + 'static {
            let this = self.clone();
            move || this.run()
        }

        fn run(&self) {
            self.0();
        }
    }
}
