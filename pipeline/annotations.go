package pipeline

import (
	"regexp"
	"slices"

	"github.com/jscop/jscop/ir"
)

// What __attribute__((annotate("..."))) can say about a function.
const (
	annotationOff    = "jscop_off"
	annotationSerial = "jscop_serial"
)

var (
	// An entry is { function, text, file, line, arguments }, with casts around the pointers in older IR.
	annotationEntry = regexp.MustCompile(`@("[^"]*"|[-\w$.]+)[^@]*@("[^"]*"|[-\w$.]+)[^}]*}`)
	stringConstant  = regexp.MustCompile(`c"([^"]*)\\00"`)
)

// readAnnotations returns the texts in @llvm.global.annotations, by the name of what they annotate.
func readAnnotations(m *ir.Module) map[string][]string {
	list := m.Global("llvm.global.annotations")
	if list == nil {
		return nil
	}
	annotations := map[string][]string{}
	for _, entry := range annotationEntry.FindAllStringSubmatch(list.Source()[1:], -1) {
		if text := m.Global(entry[2]); text != nil {
			if literal := stringConstant.FindStringSubmatch(text.Source()); literal != nil {
				annotations["@"+entry[1]] = append(annotations["@"+entry[1]], literal[1])
			}
		}
	}
	return annotations
}

func (r *run) annotated(g *ir.Global, text string) bool {
	return slices.Contains(r.annotations()[g.String()], text)
}

func (r *run) switchedOff(g *ir.Global) bool {
	return r.annotated(g, annotationOff) || g.Header().Attrs.Has("polly.skip.fn")
}

// keepsToItself reports whether a function has wishes that would be lost if it were inlined.
func (r *run) keepsToItself(g *ir.Global) bool {
	return r.switchedOff(g) || r.annotated(g, annotationSerial) || r.Ignore != nil && r.Ignore.MatchString(g.Name) && g.MayLoop()
}
