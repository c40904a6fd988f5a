package extract

// The edges of a region: which values leave it, and the blocks and phis that let new code take its place.

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/ir"
)

// useBlock returns the block in which operand i is used. For a phi, that is where the value comes from.
func useBlock(user *ir.Instr, i int) *ir.Block {
	if user.Op == ir.OpPhi {
		return user.Blocks[i]
	}
	return user.Block
}

// usedAfter returns the values of the span that are used once it has ended.
func (m *modeler) usedAfter() []*ir.Instr {
	var after []*ir.Instr
	var follows map[*ir.Block]bool
	for _, s := range m.order {
		for _, in := range s.block.Instrs {
			if !m.inside(in) {
				continue
			}
			leaves := false
			for _, user := range m.users[in] {
				for i, arg := range user.Args {
					b := useBlock(user, i)
					if arg != ir.Value(in) || m.blocks[b] && b != m.span.exit() {
						continue
					}
					if m.flow.Dominates(m.span.exit(), b) {
						leaves = true
						continue
					}
					// An error path may use the value: only the original code leads there. Unless new code does too.
					if follows == nil {
						follows = reachable(m.span.exit(), m.span.entry())
					}
					if follows[b] {
						m.refuse(user, "", "%s is used by code that both the loop's end and an error lead to", m.describe(in))
					}
				}
			}
			if leaves {
				after = append(after, in)
			}
		}
	}
	return after
}

// reachable returns the blocks that paths from start come to before they come to stop.
func reachable(start, stop *ir.Block) map[*ir.Block]bool {
	seen := map[*ir.Block]bool{start: true}
	for work := []*ir.Block{start}; len(work) > 0; work = work[1:] {
		for _, to := range work[0].Succs() {
			if !seen[to] && to != stop {
				work, seen[to] = append(work, to), true
			}
		}
	}
	return seen
}

// isolateRegions gives each region its own entry and exit, and leads its live-out values through phis.
// Until now, the Phi of a LiveOut has been the value itself.
func (d *detector) isolateRegions() []*Region {
	// Decide which uses to redirect while the dominator tree is still true.
	type use struct {
		user *ir.Instr
		i    int
	}
	uses := map[*ir.Instr][]use{}
	for _, f := range d.found {
		f.Blocks = d.flow.spanBlocks(f.span)[1:]
		for _, out := range f.LiveOuts {
			for _, user := range d.users[out.Phi] {
				for i, arg := range user.Args {
					if arg == ir.Value(out.Phi) && d.flow.Dominates(f.exit(), useBlock(user, i)) {
						uses[out.Phi] = append(uses[out.Phi], use{user, i})
					}
				}
			}
		}
	}
	var regions []*Region
	for i, f := range d.found {
		f.Scop.Name = fmt.Sprintf("%s.%d", d.function.Name, i)
		f.Before = f.entry()
		f.Entry = f.Before.Split(len(f.Before.Instrs)-1, "scop.entry")
		f.Blocks = slices.Insert(f.Blocks, 0, f.Entry)
		regions = append(regions, f.Region)
	}
	outside := ir.Substitution{}
	for _, f := range d.found {
		f.Exiting = f.exit()
		f.After = f.Exiting.Split(len(f.Exiting.Phis()), "scop.exit")
		for _, next := range regions {
			if next.Before == f.Exiting {
				next.Before = f.After
			}
		}
		for i, out := range f.LiveOuts {
			phi := ir.NewBuilder(f.After).Phi(out.Phi.Typ, out.Phi.Name)
			phi.AddIncoming(out.Phi, f.Exiting)
			for _, u := range uses[out.Phi] {
				u.user.Args[u.i] = phi
			}
			f.LiveOuts[i].Phi, outside[out.Phi] = phi, phi
		}
	}
	for _, r := range regions {
		r.rename(outside.Resolve)
	}
	return regions
}

// rename replaces the values that the region takes from outside.
func (r *Region) rename(image func(ir.Value) ir.Value) {
	for name, p := range r.Parameters {
		p.Value, p.From = image(p.Value), image(p.From)
		r.Parameters[name] = p
	}
	for name, v := range r.Inputs {
		r.Inputs[name] = image(v)
	}
	for name, a := range r.Arrays {
		a.Base = image(a.Base)
		r.Arrays[name] = a
	}
	for i, out := range r.LiveOuts {
		r.LiveOuts[i].Value = image(out.Value)
	}
	for _, step := range r.Guard {
		if step.Hoist != nil {
			step.Hoist.Instr.MapOperands(image)
		}
	}
}
