// Package sched computes the dependences of a SCoP and judges edits to it.
//
// [Check] is the one judge. Whoever wrote a schedule, changed an access or marked a loop, the edit
// is legal if every read still gets the value that it got in the original, and every cell that is
// visible afterwards still ends with the value that it had. That is weaker than keeping every
// dependence: a temporary may be reused in another order, as long as its lifetimes do not overlap,
// and the updates of a reduction may run in any order. A write that may not happen counts as
// reading its cell and writing it back.
//
// [Dependences] gives an order that is enough for that, in the form that a scheduler needs, and
// [DataFlow] says which write each read sees. The schedulers are in sched/pluto, and the edits that
// remove false dependences in sched/storage.
package sched
