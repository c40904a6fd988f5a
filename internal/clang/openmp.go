package clang

import "strings"

// OpenMP returns the flag that links the runtime of parallel loops for a target.
func OpenMP(triple string) string {
	if strings.Contains(triple, "-linux-gnu") {
		return "-lgomp"
	}
	return "-lomp"
}
