//! Boa: one context, and a realm for each run. A compiled script belongs to its realm, so each run compiles.

use boa_engine::realm::Realm;
use boa_engine::{Context, JsValue, Source, js_string};

struct Boa {
    context: Context,
    program: String,
    is_realm_used: bool,
}

impl peers::Engine for Boa {
    type Run = Realm;

    fn compile(program: String) -> Self {
        Self { context: Context::default(), program, is_realm_used: false }
    }

    fn start(&mut self) -> Realm {
        if std::mem::replace(&mut self.is_realm_used, true) {
            let realm = self.context.create_realm().unwrap();
            self.context.enter_realm(realm);
        }
        self.context.eval(Source::from_bytes(&self.program)).unwrap();
        self.context.run_jobs().unwrap();
        self.context.realm().clone()
    }

    fn finish(&mut self, _: Realm) -> String {
        let context = &mut self.context;
        let step = context.global_object().get(js_string!("step"), context).unwrap().as_function().unwrap();
        while step.call(&JsValue::undefined(), &[], context).unwrap().to_boolean() {
            context.run_jobs().unwrap();
        }
        let result = context.global_object().get(js_string!("result"), context).unwrap();
        result.as_string().unwrap().to_std_string_lossy()
    }
}

fn main() {
    peers::main::<Boa>();
}
