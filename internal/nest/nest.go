// Package nest writes random loop nests in C, with a program that runs two builds of each against one another.
//
// A nest is a function of three sizes n, m and p, two numbers and some arrays. It has
// no undefined behaviour, by construction: every counter has a known range, as a linear
// form in the sizes, and each array is made just large enough for the ranges of its
// subscripts. The harness puts an unmapped page right behind, or in front of, each array.
//
// The same seed always gives the same nest.
package nest

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Nest is one generated function.
type Nest struct {
	Seed   uint64
	Name   string // of the function
	Family string
	Source string // the function, for use after Prelude
	table  string // what the harness needs to call it
}

// Prelude declares what every nest may use.
//
//go:embed prelude.h
var Prelude string

//go:embed harness.c.txt
var harness string

var families = []struct {
	name  string
	write func(*writer)
}{
	{"free", (*writer).freeForm},
	{"product", (*writer).products},
	{"free", (*writer).freeForm},
	{"stencil", (*writer).stencil},
	{"solver", (*writer).solver},
	{"recurrence", (*writer).recurrence},
}

// New generates the nest of a seed.
func New(seed uint64) Nest {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0x6a73636f70)), indent: 1, before: map[string]bool{}}
	family := families[seed%uint64(len(families))]
	w.exotic = family.name == "free" || w.chance(25)
	w.sizesInMemory = w.exotic && w.chance(15)
	family.write(w)
	name := fmt.Sprintf("nest_%d", seed)
	return Nest{Seed: seed, Name: name, Family: family.name, Source: w.function(name), table: w.table(name)}
}

// Subject returns the file for the compiler under test.
func Subject(nests []Nest) string {
	var b strings.Builder
	b.WriteString(Prelude)
	for _, n := range nests {
		b.WriteString("\n" + n.Source)
	}
	return b.String()
}

// Harness returns a program with its own copy of each nest, to be linked with the subject.
// It prints a line for each nest: "NAME ok", or "NAME" and what went wrong.
func Harness(nests []Nest) string {
	var b strings.Builder
	b.WriteString(harness + Prelude)
	for _, n := range nests {
		b.WriteString(strings.Replace(n.Source, n.Name, "original_"+n.Name, 1) + n.table)
	}
	b.WriteString("int main(void) {\n")
	for _, n := range nests {
		fmt.Fprintf(&b, "  check(%q, original_%[2]s, %[2]s, types_%[2]s, trials_%[2]s);\n", n.Name, n.Name)
	}
	b.WriteString("}\n")
	return b.String()
}
