//! JavaScript's values, promises and built-ins.
//!
//! Everything here is single-threaded and reference-counted. It knows nothing of syntax, bytecode or agents: script
//! functions arrive as [`Callable`]s and [`Coroutine`]s.

mod array;
mod async_generator;
mod blemish;
pub mod builtins;
mod context;
mod convert;
mod coroutine;
mod deferred;
mod error;
mod function;
mod generator;
mod intrinsics;
mod iterator;
mod key;
mod limits;
mod memory;
pub mod number;
mod object;
pub mod operators;
mod ordered;
mod promise;
mod properties;
mod string;
mod trace;
mod value;

pub use async_generator::AsyncGenerator;
pub use blemish::Blemish;
pub use context::Cx;
pub use convert::Hint;
pub use coroutine::{Coroutine, Resume, Step, run_async};
pub use deferred::{Deferred, Fields, Tree};
pub use error::{ErrorKind, Result, Throw};
pub use function::{Args, Callable, Function};
pub use generator::Generator;
pub use intrinsics::{Builtin, Constant, Member, MemberKey, Native, NativeFn, Role};
pub use iterator::{Iter, NativeIterator};
pub(crate) use key::key;
pub use key::{Key, Symbol, WellKnown};
pub use limits::{Halt, Limits};
pub use memory::Charge;
pub use object::{Integrity, Kind, Object};
pub use ordered::OrderedMap;
pub use promise::{Promise, Settled};
pub use properties::{Flags, Property};
pub use string::{JsString, Name, StringBuilder};
pub use trace::{Code, Site, Trace};
pub use value::Value;
