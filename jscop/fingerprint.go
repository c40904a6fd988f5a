package jscop

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/jscop/jscop/isl"
)

// Fingerprint identifies the code that a SCoP stands for. It leaves out locations, the target, the
// names of iterators and operations, and everything that an edit may change.
func Fingerprint(s *Scop) string {
	hash := sha256.New()
	for _, a := range s.Arrays {
		if !a.Storage.Added() {
			fmt.Fprintln(hash, a.Name, a.Type, a.Sizes, a.Storage)
		}
	}
	for _, t := range s.Statements {
		if t.OriginalSchedule.IsZero() {
			continue
		}
		unnamed := Statement{Domain: t.Domain.WithTuple(withoutDimNames(t.Domain.Space().Out()))}
		fmt.Fprintln(hash, unnamed.Domain, unnamed.relationText(t.OriginalSchedule))
		for _, a := range t.Accesses {
			fmt.Fprintln(hash, a.Kind, unnamed.relationText(a.Original))
		}
		position := make(map[*Op]int, len(t.Body))
		for i, op := range t.Body {
			position[op] = i
			fmt.Fprint(hash, op.Opcode, " ", op.Type, " ", op.Text, op.Flags, op.Index, op.Access, len(op.Args), op.When != nil)
			for _, operand := range op.Operands() {
				fmt.Fprint(hash, " ", position[operand])
			}
			fmt.Fprintln(hash)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func withoutDimNames(t isl.Tuple) isl.Tuple {
	return isl.NewTuple(t.Name(), make([]string, t.Len())...)
}
