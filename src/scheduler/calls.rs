//! A call's way to a slot and back to the script: caps, the budget and the queue (clauses B and C1 to C3).

use std::sync::Arc;

use super::{Admit, Agent, Delivery, Fault, Scheduler, Settlement, State};
use crate::backend::{AgentId, AgentRequest, Rejection};
use crate::ledger::{Lane, Replayed};
use crate::report::{Call, ErrorKind, EventKind, Outcome};

/// Clause C3.
pub(crate) const AGENT_CAP: usize = 1000;
const BUDGET_ERROR: &str = "WorkflowBudgetExceededError";

impl Fault {
    pub(crate) fn is_budget(&self) -> bool {
        self.reason.name == BUDGET_ERROR
    }
}

impl Scheduler {
    /// Clause C3.
    pub(crate) fn check_cap(&mut self) -> Result<(), Rejection> {
        if self.agents.len() < AGENT_CAP {
            return Ok(());
        }
        self.output.report.has_met_cap = true;
        let hint = "A loop on budget.remaining() never ends when there is no total, so give it a bound of its own.";
        Err(Rejection::named(
            "WorkflowAgentCapError",
            format!("Workflow agent() call cap reached ({AGENT_CAP}). {hint}"),
        ))
    }

    pub(crate) fn budget_total(&self) -> Option<u64> {
        self.caps.budget
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    fn over_budget(&self) -> Option<Fault> {
        let total = self.caps.budget.filter(|&total| self.spent >= total)?;
        let message =
            format!("The token budget is spent: {} of {total} output tokens. No further agent starts.", self.spent);
        Some(Fault { reason: Rejection::named(BUDGET_ERROR, message), kind: ErrorKind::Agent })
    }

    /// Takes a call that is within the cap. Gives its id, and its fault if it rejects at once.
    pub(crate) fn call(&mut self, mut request: AgentRequest, written: Written, lane: Lane) -> (AgentId, Option<Fault>) {
        let id = AgentId(self.agents.len());
        request.agent = id;
        let call = Call {
            prompt: request.prompt.clone(),
            label: request.label.clone(),
            phase: request.phase.clone(),
            model: request.model.clone(),
            schema: request.schema.as_ref().map(|schema| schema.json().clone()).or(written.unusable_schema),
            effort: request.effort,
            agent_type: request.agent_type.clone(),
            isolated: request.isolated,
            site: request.site.clone(),
            ..Call::default()
        };
        call.phase.iter().for_each(|phase| self.output.list_phase(phase));
        self.output.emit(|| EventKind::AgentCalled { agent: id, call: Box::new(call.clone()) });
        let refusal = self.over_budget().or_else(|| written.flaw.map(Fault::from));
        let ticket = self.ledger.as_mut().filter(|_| refusal.is_none()).map(|ledger| ledger.call(&request, lane));
        let order = self.next_serial();
        self.agents.push(Agent { request: Arc::new(request), call, state: State::Made, order, ticket });
        let Some(fault) = refusal else { return (id, None) };
        self.settle_refused(id, fault);
        (id, self.announce_end(id).err())
    }

    fn settle_refused(&mut self, id: AgentId, fault: Fault) {
        let outcome = if fault.is_budget() { Outcome::Budget } else { Outcome::Failed };
        self.settle(id, outcome, Some(fault.reason.message.clone()), Err(fault));
    }

    fn refuse(&mut self, id: AgentId, fault: Fault) {
        self.settle_refused(id, fault);
        self.refused.push_back(id);
    }

    pub(super) fn settle(&mut self, id: AgentId, outcome: Outcome, reason: Option<String>, settlement: Settlement) {
        let Agent { call, state, .. } = &mut self.agents[id.0];
        call.outcome = outcome;
        call.reason = reason;
        call.result = settlement.as_ref().ok().cloned().flatten();
        call.ended_ms = Some(self.output.now_ms());
        *state = State::Settled(settlement);
    }

    pub(super) fn admit_new_calls(&mut self, admit: &mut Admit) {
        for index in std::mem::replace(&mut self.admitted, self.agents.len())..self.agents.len() {
            let Agent { request, call, state: State::Made, .. } = &mut self.agents[index] else { continue };
            match admit(request) {
                Ok(admission) => {
                    for option in admission.ignored {
                        let problem = format!("the {} back end ignores `{option}`", admission.identity.backend);
                        self.output.notice_once(&problem, request.site.as_ref());
                    }
                    self.output.report.simulated |= admission.identity.simulated;
                    call.identity = Some(admission.identity);
                }
                Err(reason) => self.refuse(AgentId(index), reason.into()),
            }
        }
    }

    pub(super) fn replay_or_queue_new_calls(&mut self) {
        self.ledger.iter_mut().for_each(|ledger| ledger.review());
        for index in std::mem::replace(&mut self.claimed, self.agents.len())..self.agents.len() {
            let Agent { call, state: state @ State::Made, ticket, .. } = &mut self.agents[index] else { continue };
            let claim = self.ledger.as_mut().zip(*ticket).map(|(ledger, it)| ledger.claim(it, AgentId(index), call));
            if let Err(reason) = claim.unwrap_or(Err(None)) {
                call.rerun = reason;
                *state = State::Queued;
                self.queue.push_back(AgentId(index));
            }
        }
    }

    /// Starts as many queued calls as may start, and says whether there were any.
    pub(super) fn fill_slots(&mut self) -> bool {
        let before = self.started;
        while let Some(&id) = self.queue.front()
            && self.occupied < self.caps.slots
            && !self.paused
            && self.suspended.is_none()
        {
            self.suspended = self.cap_reached();
            if self.suspended.is_none() {
                self.queue.pop_front();
                self.occupy_slot(id);
                self.start(id);
            }
        }
        self.started > before
    }

    fn cap_reached(&self) -> Option<String> {
        let agents = self.caps.agents.filter(|&most| self.started >= most);
        agents.map(|most| format!("the cap of {most} agents was reached")).or_else(|| self.token_cap_reached())
    }

    pub(super) fn token_cap_reached(&self) -> Option<String> {
        let most = self.caps.total_tokens.filter(|&most| self.output.report.usage.total_tokens() >= most)?;
        Some(format!("the cap of {most} tokens in all was reached"))
    }

    fn occupy_slot(&mut self, id: AgentId) {
        self.occupied += 1;
        self.started += 1;
        self.output.report.peak_concurrency = self.output.report.peak_concurrency.max(self.occupied);
        let agent = &mut self.agents[id.0];
        agent.call.started_ms = Some(self.output.now_ms());
        self.ledger.iter_mut().zip(agent.ticket).for_each(|(ledger, ticket)| ledger.record_start(ticket, id));
    }

    pub(super) fn next_refusal(&mut self) -> Option<Delivery> {
        let id = self.refused.pop_front()?;
        self.ledger.iter_mut().zip(self.agents[id.0].ticket).for_each(|(ledger, ticket)| ledger.withdraw_call(ticket));
        Some(Delivery::Agent(id, self.announce_end(id)))
    }

    pub(super) fn deliver_replayed(&mut self, id: AgentId, replayed: Replayed) -> Delivery {
        self.settle(id, Outcome::Ok, None, Ok(Some(replayed.result)));
        let call = &mut self.agents[id.0].call;
        (call.cached, call.usage, call.identity) = (true, replayed.usage, Some(replayed.identity));
        self.deliver_call(id)
    }

    pub(super) fn deliver_fresh(&mut self, id: AgentId) -> Delivery {
        if self.agents[id.0].call.started_ms.is_some() {
            self.occupied -= 1;
            // The call that inherits the slot starts now, ahead of any timer that this result leads to.
            if let Some(&heir) = self.queue.get(self.caps.slots - self.occupied - 1) {
                self.agents[heir.0].order = self.next_serial();
            }
        }
        self.deliver_call(id)
    }

    fn deliver_call(&mut self, id: AgentId) -> Delivery {
        let agent = &self.agents[id.0];
        self.spent = self.spent.saturating_add(agent.call.usage.output_tokens);
        self.ledger.iter_mut().zip(agent.ticket).for_each(|(ledger, ticket)| ledger.deliver_call(ticket));
        self.drop_queued_if_over_budget();
        Delivery::Agent(id, self.announce_end(id))
    }

    /// Clause B2. A call that had its slot in an earlier launch was in flight, and so still gets to finish.
    fn drop_queued_if_over_budget(&mut self) {
        let Some(fault) = self.over_budget() else { return };
        for id in std::mem::take(&mut self.queue) {
            let agent = &self.agents[id.0];
            let in_flight = self.ledger.as_ref().zip(agent.ticket).is_some_and(|(ledger, it)| ledger.had_started(it));
            if in_flight { self.queue.push_back(id) } else { self.refuse(id, fault.clone()) }
        }
    }

    /// Tells the host that a call is over, and gives what its promise comes to.
    pub(super) fn announce_end(&mut self, id: AgentId) -> Settlement {
        let Agent { call, state, .. } = &mut self.agents[id.0];
        self.output.agent_ended(id, call);
        match std::mem::replace(state, State::Done) {
            State::Settled(settlement) => settlement,
            _ => Ok(None),
        }
    }
}

/// What a script wrote in a call that an [`AgentRequest`] cannot hold.
#[derive(Default)]
pub(crate) struct Written {
    /// Why the call must reject.
    pub(crate) flaw: Option<Rejection>,
    pub(crate) unusable_schema: Option<Arc<serde_json::Value>>,
}
