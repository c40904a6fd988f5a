package extract

import (
	"slices"
	"strconv"

	"github.com/jscop/jscop/jscop"
)

// narrow undoes C's promotion to int around comparisons and choices, so that the maximum of two
// bytes is computed on bytes:
//
//	trunc(select(zext a > zext b, zext a, zext b))    is    select(a >u b, a, b)
func narrow(s *jscop.Statement) {
	same := map[*jscop.Op]*jscop.Op{}
	var body []*jscop.Op
	for _, op := range s.Body {
		for i, arg := range op.Args {
			if same[arg] != nil {
				op.Args[i] = same[arg]
			}
		}
		switch op.Opcode {
		case "trunc":
			if x := op.Args[0]; isExtension(x) && x.Args[0].Type == op.Type {
				same[op] = x.Args[0]
			}
		case "icmp":
			if ext, pair := narrowPair(op.Args, &body); pair != nil {
				if op.Args, op.Flags = pair, nil; ext.Opcode == "zext" && op.Text[0] == 's' {
					op.Text = "u" + op.Text[1:]
				}
			}
		case "select":
			if ext, pair := narrowPair(op.Args[1:], &body); pair != nil {
				choice := &jscop.Op{Opcode: "select", Type: pair[0].Type, Args: slices.Concat(op.Args[:1], pair)}
				body, op.Opcode, op.Args = append(body, choice), ext.Opcode, []*jscop.Op{choice}
			}
		}
		body = append(body, op)
	}
	s.Body = body
}

func isExtension(op *jscop.Op) bool {
	return (op.Opcode == "zext" || op.Opcode == "sext") && op.Type.IsInteger() && slices.Contains([]jscop.Type{"i8", "i16"}, op.Args[0].Type)
}

// narrowPair returns what two operands are like extensions of, and one such extension, or nil.
// The constants that it makes go into the body.
func narrowPair(wide []*jscop.Op, body *[]*jscop.Op) (ext *jscop.Op, pair []*jscop.Op) {
	at := slices.IndexFunc(wide, isExtension)
	if at < 0 {
		return nil, nil
	}
	ext, other := wide[at], wide[1-at]
	t := ext.Args[0].Type
	pair = []*jscop.Op{ext.Args[0], ext.Args[0]}
	if other.Opcode == ext.Opcode && other.Args[0].Type == t {
		pair[1-at] = other.Args[0]
		return ext, pair
	}
	n, err := strconv.ParseInt(other.Text, 10, 64)
	spare := 64 - t.Bits()
	low := n << spare >> spare
	if other.Opcode != jscop.OpConst || err != nil || ext.Opcode == "sext" && low != n || ext.Opcode == "zext" && n>>t.Bits() != 0 {
		return nil, nil
	}
	pair[1-at] = &jscop.Op{Opcode: jscop.OpConst, Type: t, Text: strconv.FormatInt(low, 10)}
	*body = append(*body, pair[1-at])
	return ext, pair
}
