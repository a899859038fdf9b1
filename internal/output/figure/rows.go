package figure

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/stats"
)

// Scores are those of one model or subgroup. Any of them may be missing.
type Scores struct {
	Validation, Test *float64
	// Interval is that of Test.
	Interval *stats.Interval
}

// Values lists what an axis must hold.
func (s Scores) Values() (values []float64) {
	for _, x := range []*float64{s.Validation, s.Test} {
		if x != nil {
			values = append(values, *x)
		}
	}
	if s.Interval != nil {
		values = append(values, s.Interval.Low, s.Interval.High)
	}
	return values
}

// Dots sets the scores of several things on one axis. It needs at least one score.
type Dots struct {
	Title, Subtitle, XTitle string
	Names                   []string
	Scores                  []Scores
}

// SVG draws a row for each name.
func (d Dots) SVG() []byte {
	c := newCanvas(d.Title, d.Subtitle)
	c.legend(d.keys(c))
	var values []float64
	for _, s := range d.Scores {
		values = append(values, s.Values()...)
	}
	c.rows(d.Names, Fit(values, 4), d.XTitle, func(row int, x span, y float64) {
		s := d.Scores[row]
		c.rule(x.from, y, x.to, y, gridColor)
		if s.Interval != nil {
			c.whiskers(x.at(s.Interval.Low), x.at(s.Interval.High), y)
		}
		if s.Validation != nil {
			c.marker(Validation, x.at(*s.Validation), y)
		}
		if s.Test != nil {
			c.marker(Test, x.at(*s.Test), y)
		}
	})
	return c.finish()
}

func (d Dots) keys(c *canvas) (keys []key) {
	marker := func(s Series) key {
		return key{string(s), func(x1, x2, y float64) { c.marker(s, (x1+x2)/2, y) }}
	}
	if slices.ContainsFunc(d.Scores, func(s Scores) bool { return s.Validation != nil }) {
		keys = append(keys, marker(Validation))
	}
	if slices.ContainsFunc(d.Scores, func(s Scores) bool { return s.Test != nil }) {
		keys = append(keys, marker(Test))
	}
	if slices.ContainsFunc(d.Scores, func(s Scores) bool { return s.Interval != nil }) {
		keys = append(keys, key{"95% interval", c.whiskers})
	}
	return keys
}

func (c *canvas) whiskers(x1, x2, y float64) {
	c.add(`<path d="M%.1f %.1fv4m0-2H%.1fm0-2v4" fill="none" stroke="%s" stroke-width="0.7"/>`,
		x1, y-2, x2, looks[Test].color)
}

// Bars draws an amount on the validation rows for each of several things.
type Bars struct {
	Title, Subtitle, XTitle string
	Names                   []string
	Amounts                 []float64
}

// SVG draws a bar from 0 for each name.
func (b Bars) SVG() []byte {
	c := newCanvas(b.Title, b.Subtitle)
	c.rows(b.Names, Fit(append([]float64{0}, b.Amounts...), 4), b.XTitle, func(row int, x span, y float64) {
		c.add(`<path d="M%.1f %.1fH%.1f" stroke="%s" stroke-width="7"/>`,
			x.at(0), y, x.at(b.Amounts[row]), looks[Validation].color)
		c.rule(x.at(0), y-5, x.at(0), y+5, ink)
	})
	return c.finish()
}

// rows lays out names on the left of a horizontal axis, and has each one's row drawn.
func (c *canvas) rows(names []string, scale Scale, title string, draw func(row int, x span, y float64)) {
	const mostForNames, gap = 0.46 * width, 6.0
	var widest, height float64
	lines := make([][]string, len(names))
	heightOf := func(row int) float64 { return float64(max(1, len(lines[row])))*(lineHeight-1) + 4 }
	for row, name := range names {
		lines[row] = wrap(name, mostForNames, 2)
		for _, line := range lines[row] {
			widest = max(widest, widthOf(line))
		}
		height += heightOf(row)
	}
	x := span{scale, margin + max(widest+gap, widestLabel(scale)/2), rightEnd(scale)}
	for _, tick := range x.Ticks() {
		c.rule(x.at(tick), c.y, x.at(tick), c.y+height, gridColor)
	}
	for row := range names {
		for i, line := range lines[row] {
			c.text(x.from-gap, c.y+2+(float64(i)+0.5)*(lineHeight-1), line, ending)
		}
		draw(row, x, c.y+heightOf(row)/2)
		c.y += heightOf(row)
	}
	c.xAxis(x, title)
}
