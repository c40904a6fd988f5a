package main

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// The plot's measures, in pixels.
const (
	plotWidth  = 760
	plotLeft   = 170
	plotRight  = 710
	plotTop    = 96
	lineHeight = 15
)

const ourColour, pollyColour, blasColour = "#0b66c3", "#e08a1e", "#2a8a4a"

// plot draws each kernel's speed-ups over clang on a logarithmic axis, the greatest first.
func (all results) plot() string {
	names := all.names()
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(all.Kernels[b].overClang(), all.Kernels[a].overClang()) })
	low, high, hasPolly, hasBLAS := 0.0, 1.0, all.mean(row.pollyOverClang) > 0, all.mean(row.blasOverClang) > 0
	for _, r := range all.Kernels {
		for _, value := range []float64{r.overClang(), r.pollyOverClang(), r.blasOverClang()} {
			if value > 0 {
				low, high = min(low, math.Floor(math.Log2(value))), max(high, math.Ceil(math.Log2(value)))
			}
		}
	}
	x := func(value float64) float64 { return plotLeft + (plotRight-plotLeft)*(math.Log2(value)-low)/(high-low) }
	bottom := float64(plotTop + (len(names)+2)*lineHeight)

	var svg strings.Builder
	put := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	label := func(x, y float64, attributes, text string) {
		put(`<text x="%.1f" y="%.1f" %s>%s</text>`, x, y+4, attributes, html.EscapeString(text))
	}
	dot := func(x, y float64, colour string) { put(`<circle cx="%.1f" cy="%.1f" r="4" fill="%s"/>`, x, y, colour) }
	put(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" viewBox="0 0 %[1]d %.0[2]f" font-family="sans-serif" font-size="11" fill="#222">`,
		plotWidth, bottom+12)
	put(`<rect width="100%%" height="100%%" fill="white"/>`)
	label(16, 20, `font-size="15" font-weight="bold"`, "Speed-up over clang")
	label(16, 40, `fill="#555"`, all.String())
	at := float64(plotLeft)
	for _, key := range []struct {
		shown        bool
		colour, text string
	}{{true, ourColour, subject}, {hasPolly, pollyColour, "Polly, at its best"}, {hasBLAS, blasColour, yardstick}} {
		if key.shown {
			dot(at, 62, key.colour)
			label(at+9, 62, "", key.text)
			at += 40 + 6*float64(len(key.text))
		}
	}
	for power := low; power <= high; power++ {
		value, colour := math.Exp2(power), "#ddd"
		if power == 0 {
			colour = "#555"
		}
		put(`<path d="M%.1f %d V%.1f" stroke="%s"/>`, x(value), plotTop-4, bottom, colour)
		label(x(value), plotTop-12, `text-anchor="middle"`, fmt.Sprintf("%gx", value))
	}
	line := func(i int, name, weight string, ours, polly, blas float64) {
		y := plotTop + (float64(i)+0.5)*lineHeight
		label(plotLeft-12, y, `text-anchor="end" `+weight, name)
		label(plotWidth-8, y, `text-anchor="end" `+weight, ratio(ours))
		if ours > 0 {
			put(`<path d="M%.1f %.1f H%.1f" stroke="%s" stroke-width="3" opacity="0.3"/>`, x(1), y, x(ours), ourColour)
		}
		for j, value := range []float64{blas, polly, ours} {
			if value > 0 {
				dot(x(value), y, []string{blasColour, pollyColour, ourColour}[j])
			}
		}
	}
	for i, name := range names {
		r := all.Kernels[name]
		line(i, name, "", r.overClang(), r.pollyOverClang(), r.blasOverClang())
	}
	line(len(names)+1, "geometric mean", `font-weight="bold"`, all.mean(row.overClang), all.mean(row.pollyOverClang), 0)
	put("</svg>")
	return svg.String()
}

func (r row) blasOverClang() float64 { return speedup(r.of(yardstick), r.of(reference)) }
