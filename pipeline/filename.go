package pipeline

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
)

// maxStem keeps a name, with its suffixes and those of a temporary copy, under the usual limit of 255 bytes.
const maxStem = 160

// FileName returns the name of a file about a function, such as FileName("gemm", ".0.jscop").
// Characters that a file system or make would misread become +XX, and a very long name ends in a hash.
func FileName(function, suffix string) string {
	var stem strings.Builder
	for i, r := range function {
		if stem.Len() > maxStem {
			sum := sha256.Sum256([]byte(function))
			fmt.Fprintf(&stem, "~%x", sum[:8])
			break
		}
		switch {
		case r == '_', unicode.IsLetter(r), unicode.IsDigit(r), i > 0 && (r == '.' || r == '-'):
			stem.WriteRune(r)
		case r == unicode.ReplacementChar:
			fmt.Fprintf(&stem, "+%02X", function[i])
		default:
			fmt.Fprintf(&stem, "+%X", string(r))
		}
	}
	return stem.String() + suffix
}

// fileOf names the JSCoP file of the SCoP FUNCTION.N.
func fileOf(function, scop, postfix string) string {
	return FileName(function, filepath.Ext(scop)+Suffix(postfix))
}

// functionOf returns the part of a JSCoP file's name that stands for the function.
func functionOf(path, postfix string) string {
	name := strings.TrimSuffix(filepath.Base(path), Suffix(postfix))
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Suffix is how the names of the files to import end: ".jscop", then the postfix if there is one.
func Suffix(postfix string) string {
	if postfix == "" {
		return ".jscop"
	}
	return ".jscop." + strings.TrimPrefix(postfix, ".")
}

func indexImports(files []File) map[string][]File {
	index := map[string][]File{}
	for _, f := range files {
		name := filepath.Base(f.Path)
		index[name] = append(index[name], f)
	}
	return index
}
