//! The JSON API as a WebAssembly module, which `web/page/transports/worker.js` runs.

#![cfg(target_family = "wasm")]

use std::cell::RefCell;
use std::time::Duration;

use grundy::internal::Api;

/// The limits are those that the server has by default.
const API: Api = Api { time: Duration::from_secs(30), memory: 512 << 20, rules: Vec::new() };

thread_local! {
    /// The route, and then the body.
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[link(wasm_import_module = "grundy")]
unsafe extern "C" {
    /// Takes a line of JSON.
    safe fn send(start: *const u8, length: usize);
    /// Takes the message of a panic, just before the module traps.
    safe fn panicked(start: *const u8, length: usize);
}

/// Where to write a request of so many bytes.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    REQUEST.set(vec![0; length]);
    REQUEST.with_borrow_mut(|request| request.as_mut_ptr())
}

/// Sends lines of progress, and last the answer to the request or an error.
#[unsafe(no_mangle)]
extern "C" fn answer(route_length: usize) {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        panicked(message.as_ptr(), message.len());
    }));
    let request = REQUEST.take();
    let (route, body) = request.split_at(route_length);
    let send_line = |line: &str| send(line.as_ptr(), line.len());
    let mut solver = Api::solver(API.budget(send_line));
    let answer = API.answer(&String::from_utf8_lossy(route), body, &mut solver);
    send_line(&answer.unwrap_or_else(|error| Api::refusal(&error)));
}
