package jscop

import (
	"slices"
	"strings"
)

// Masking says how a processor loads and stores only some lanes of a vector.
type Masking string

// The kinds of masking.
const (
	NoMasks   Masking = "none"
	WordMasks Masking = "words" // lanes of 32 and 64 bits, at some cost
	FullMasks Masking = "full"  // any lanes, for free
)

// A Target is what the optimizer needs to know about a processor. The zero value means unknown.
type Target struct {
	Name            string
	VectorBits      int
	VectorRegisters int
	Masks           Masking
	FusedMultiply   bool
	L1, L2, L3      int // bytes of data cache that one thread can count on
}

const kib = 1 << 10

// caches lists the processors whose caches differ from those of the default for their features.
var caches = []struct {
	prefixes   []string
	l1, l2, l3 int
}{
	{[]string{"znver5", "znver6"}, 48 * kib, 1024 * kib, 32768 * kib},
	{[]string{"znver4"}, 32 * kib, 1024 * kib, 32768 * kib},
	{[]string{"znver"}, 32 * kib, 512 * kib, 16384 * kib},
	{[]string{"sapphirerapids", "emeraldrapids", "graniterapids", "diamondrapids"}, 48 * kib, 2048 * kib, 16384 * kib},
	{
		[]string{"icelake-server", "tigerlake", "alderlake", "raptorlake", "meteorlake", "arrowlake", "lunarlake"},
		48 * kib, 1280 * kib, 12288 * kib,
	},
	{[]string{"icelake-client", "rocketlake"}, 48 * kib, 512 * kib, 8192 * kib},
	{[]string{"haswell", "broadwell", "sandybridge", "ivybridge"}, 32 * kib, 256 * kib, 8192 * kib},
	{[]string{"apple-"}, 128 * kib, 4096 * kib, 8192 * kib},
	{[]string{"neoverse-"}, 64 * kib, 1024 * kib, 16384 * kib},
}

// TargetOf describes the processor that a function is compiled for, from the module's
// triple and the function's "target-cpu" and "target-features" attributes.
func TargetOf(triple, cpu, features string) Target {
	enabled := strings.Split(features, ",")
	has := func(feature string) bool { return slices.Contains(enabled, "+"+feature) }
	t := Target{
		Name: cpu, VectorBits: 128, VectorRegisters: 16, Masks: NoMasks, FusedMultiply: has("fma"),
		L1: 32 * kib, L2: 512 * kib, L3: 8192 * kib,
	}
	if t.Name == "" {
		t.Name = "generic"
	}
	switch {
	case strings.HasPrefix(triple, "aarch64"), strings.HasPrefix(triple, "arm64"):
		t.VectorRegisters, t.FusedMultiply = 32, true
	case has("avx512bw") && has("avx512vl"):
		t.VectorBits, t.VectorRegisters, t.Masks, t.FusedMultiply, t.L2 = 512, 32, FullMasks, true, 1024*kib
	case has("avx"):
		t.VectorBits, t.Masks = 256, WordMasks
	}
	for _, c := range caches {
		if slices.ContainsFunc(c.prefixes, func(prefix string) bool { return strings.HasPrefix(cpu, prefix) }) {
			t.L1, t.L2, t.L3 = c.l1, c.l2, c.l3
			break
		}
	}
	return t
}

// OrGeneric returns t, or a modest processor with 128-bit vectors if t is unknown.
func (t Target) OrGeneric() Target {
	if t.VectorBits == 0 {
		return TargetOf("", "", "")
	}
	return t
}

// CanMask reports whether the target loads and stores some lanes of a vector of this type in one instruction.
func (t Target) CanMask(element Type) bool {
	return t.Masks == FullMasks || t.Masks == WordMasks && element.Bits() >= 32
}

// MaxPitch is the greatest distance between lanes, in elements, at which masked loads and stores
// with a shuffle beat those of single lanes.
const MaxPitch = 4

// CanSpace reports whether lanes of this type can be up to MaxPitch apart. Shuffles of narrow lanes cost too much.
func (t Target) CanSpace(element Type) bool { return t.CanMask(element) && element.Bits() >= 32 }

// CanSlide reports whether shifting the lanes of one vector into another is cheaper than a load.
func (t Target) CanSlide(element Type) bool {
	return element.Bits() == 64 || element.Bits() == 32 && t.VectorBits > 256
}
