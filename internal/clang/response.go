package clang

import (
	"os"
	"strings"
)

// maxResponseDepth ends a cycle of response files, which clang will report.
const maxResponseDepth = 8

// Expand replaces each @FILE by the arguments in that file. One that cannot be read stays.
func Expand(args []string) []string { return expand(args, maxResponseDepth) }

func expand(args []string, depth int) []string {
	var expanded []string
	for _, arg := range args {
		if name, ok := strings.CutPrefix(arg, "@"); ok && depth > 0 && isRegular(name) {
			if text, err := os.ReadFile(name); err == nil {
				expanded = append(expanded, expand(Split(string(text)), depth-1)...)
				continue
			}
		}
		expanded = append(expanded, arg)
	}
	return expanded
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Split cuts text into words as GCC and clang cut a response file: at white space outside
// quotes, with a backslash protecting any character, inside either kind of quotes too.
func Split(text string) []string {
	var words []string
	for rest := strings.TrimPrefix(text, "\ufeff"); ; {
		if rest = strings.TrimLeft(rest, space); rest == "" {
			return words
		}
		var word string
		word, rest = nextWord(rest)
		words = append(words, word)
	}
}

const space = " \t\r\n"

func nextWord(text string) (word, rest string) {
	var b strings.Builder
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			b.WriteByte(text[i])
		case quote == 0 && strings.IndexByte(space, c) >= 0:
			return b.String(), text[i:]
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			b.WriteByte(c)
		}
	}
	return b.String(), ""
}
