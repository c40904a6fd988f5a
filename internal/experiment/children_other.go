//go:build !unix

package experiment

import "os/exec"

// cancelWithChildren leaves the default: without process groups, only the program itself is ended.
func cancelWithChildren(*exec.Cmd) {}
