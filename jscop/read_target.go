package jscop

import (
	"errors"

	"github.com/jscop/jscop/internal/plaintext"
)

// ParseTarget reads a file that holds only what a JSCoP file has under "target".
func ParseTarget(name string, data []byte) (Target, error) {
	r := reader{File: &File{Name: name, Scop: &Scop{}, source: plaintext.Decode(data), lines: []int{0}, offsets: map[Part]int{}}}
	for i, c := range r.source {
		if c == '\n' {
			r.lines = append(r.lines, i+1)
		}
	}
	root, fault := parseDocument(r.source)
	if fault != nil {
		return Target{}, r.atOffset(fault.offset, Part{}, fault)
	}
	r.target(root)
	var faults []error
	for _, d := range r.faults {
		faults = append(faults, d)
	}
	return r.Scop.Target, errors.Join(faults...)
}
