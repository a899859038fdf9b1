// Package figure draws charts as SVG files that stand alone, at the width of a journal's column.
//
// Every series differs from the others in shape or dashes as well as in colour, so that it can be printed in grey.
// Styles are attributes and not CSS, which drawing programs and converters read unevenly.
package figure

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strings"
)

// Lengths are in points.
const (
	millimetre = 72 / 25.4
	width      = 85 * millimetre
	margin     = 4.0
	fontSize   = 8.0
	lineHeight = 10.0
	// drop is how far below the middle of a line of text its baseline lies.
	drop = 0.35 * fontSize
)

const (
	ink       = "#1b1f24"
	softInk   = "#555555"
	gridColor = "#dddddd"
)

// A Figure can be saved as a file.
type Figure interface{ SVG() []byte }

// A canvas is filled from the top down.
type canvas struct {
	title string
	body  bytes.Buffer
	// y is where the next part begins.
	y float64
}

// newCanvas starts a figure with its title, and a line that says whose it is.
func newCanvas(title, subtitle string) *canvas {
	c := &canvas{title: title, y: margin}
	const boldness = 1.12 // how much wider bold text is
	for _, line := range wrap(title, (width-2*margin)/boldness, 2) {
		c.text(margin, c.y+lineHeight/2, line, `font-weight="bold"`)
		c.y += lineHeight
	}
	for _, line := range wrap(subtitle, width-2*margin, 2) {
		c.text(margin, c.y+lineHeight/2, line, `fill="`+softInk+`"`)
		c.y += lineHeight
	}
	c.y += 3
	return c
}

// finish returns the file, which is as tall as what was drawn.
func (c *canvas) finish() []byte {
	height := c.y + margin
	var b bytes.Buffer
	b.WriteString(xml.Header)
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="85mm" height="%.1fmm" `+
		`viewBox="0 0 %.1f %.1f" font-family="Helvetica, Arial, sans-serif" font-size="%g" fill="%s">`+"\n",
		height/millimetre, width, height, fontSize, ink)
	fmt.Fprintf(&b, "<title>%s</title>\n", escape(c.title))
	b.WriteString(`<rect width="100%" height="100%" fill="#ffffff"/>` + "\n")
	b.Write(c.body.Bytes())
	b.WriteString("</svg>\n")
	return b.Bytes()
}

// escape also replaces the characters that XML forbids.
func escape(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder takes every write
	return b.String()
}

func (c *canvas) add(format string, values ...any) { fmt.Fprintf(&c.body, format+"\n", values...) }

// The ways to place a text beside its x, other than to start there.
const (
	centred = `text-anchor="middle"`
	ending  = `text-anchor="end"`
)

// text writes a line whose middle is at y.
func (c *canvas) text(x, y float64, s string, attributes ...string) {
	c.add(`<text %s>%s</text>`,
		strings.Join(append([]string{fmt.Sprintf(`x="%.1f" y="%.1f"`, x, y+drop)}, attributes...), " "), escape(s))
}

// upright writes a line that reads upwards, centred on y.
func (c *canvas) upright(x, y float64, s string) {
	c.text(x, y, s, centred, fmt.Sprintf(`transform="rotate(-90 %.1f %.1f)"`, x, y))
}

func (c *canvas) rule(x1, y1, x2, y2 float64, color string) {
	c.add(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="0.5"/>`, x1, y1, x2, y2, color)
}

// A span is where an axis lies on the canvas.
type span struct {
	Scale
	from, to float64
}

func (s span) at(value float64) float64 { return s.from + (s.to-s.from)*s.Percent(value)/100 }

// widestLabel is the width of the widest label of a scale.
func widestLabel(s Scale) (widest float64) {
	for _, tick := range s.Ticks() {
		widest = max(widest, widthOf(s.Label(tick)))
	}
	return widest
}

// rightEnd leaves room for half of the last label of a horizontal axis.
func rightEnd(x Scale) float64 { return width - margin - widestLabel(x)/2 }

// xAxis draws a horizontal axis at c.y, and moves below it. It leaves out labels that would touch.
func (c *canvas) xAxis(x span, title string) {
	c.rule(x.from, c.y, x.to, c.y, ink)
	every := 1 + int((widestLabel(x.Scale)+3)/(x.at(x.Step)-x.at(0)))
	for _, tick := range x.Ticks() {
		c.rule(x.at(tick), c.y, x.at(tick), c.y+2.5, ink)
		if int(math.Round(tick/x.Step))%every == 0 { // so that 0 has its label
			c.text(x.at(tick), c.y+4.5+lineHeight/2, x.Label(tick), centred)
		}
	}
	c.y += 5 + lineHeight
	middle := (x.from + x.to) / 2
	for _, line := range wrap(title, 2*(width-margin-middle), 3) {
		c.text(middle, c.y+lineHeight/2, line, centred)
		c.y += lineHeight
	}
}

// A key is an entry of a legend. Draw puts its sample between two x.
type key struct {
	label string
	draw  func(x1, x2, y float64)
}

// legend sets keys in as many lines as they need.
func (c *canvas) legend(keys []key) {
	const sample, gap = 16.0, 3.0
	x := margin
	for _, k := range keys {
		label := shorten(k.label, width-2*margin-sample-gap)
		needed := sample + gap + widthOf(label)
		if x+needed > width-margin && x > margin {
			x = margin
			c.y += lineHeight
		}
		k.draw(x, x+sample, c.y+lineHeight/2)
		c.text(x+sample+gap, c.y+lineHeight/2, label)
		x += needed + 2*gap
	}
	c.y += lineHeight + 4
}
