package report

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/numeric/stats"
)

// Charts place things by percentages, so they fill any width while their text keeps its size.

// A chart draws lines over two axes.
type chart struct {
	Title, Note, XTitle string
	Lines               []line
	x                   scale
	// chosen is the x of an upright rule, if there is one.
	chosen *float64
}

type line struct {
	// Class names the style, and Label the line in the legend.
	Class, Label string
	xs, ys       []float64
	// scattered draws its points and does not join them.
	scattered bool
	// unjoined is scattered for a few points, each drawn in full and with its score.
	unjoined bool
}

// mostDots is the longest line whose points are drawn.
const mostDots = 40

// along spreads scores over x = first, first + step, …
func along(class, label string, ys []float64, first, step float64) line {
	l := line{Class: class, Label: label, ys: ys}
	for i := range ys {
		l.xs = append(l.xs, first+float64(i)*step)
	}
	return l
}

func (c *chart) add(l line) {
	if len(l.ys) > 0 {
		c.Lines = append(c.Lines, l)
	}
}

// counting returns the axis of 1, 2, … n.
func counting(n int) scale {
	return scale{0.5, float64(n) + 0.5, math.Max(1, roundStep(float64(n)/10))}
}

// SVG draws the chart.
func (c chart) SVG() template.HTML {
	var values []float64
	for _, l := range c.Lines {
		values = append(values, l.ys...)
	}
	y := fit(values, 5)
	var b strings.Builder
	fmt.Fprintf(&b, `<svg class="plot" role="img" aria-label="%s">`, escape(c.Title))
	for _, tick := range y.ticks() {
		fmt.Fprintf(&b, `<line class="rule" x2="100%%" y1="%.4g%%" y2="%.4[1]g%%"/>`, 100-y.percent(tick))
		fmt.Fprintf(&b, `<text class="y" x="-8" y="%.4g%%" dy="4">%s</text>`, 100-y.percent(tick), y.label(tick))
	}
	for _, tick := range c.x.ticks() {
		fmt.Fprintf(&b, `<text x="%.4g%%" y="100%%" dy="18">%s</text>`, c.x.percent(tick), c.x.label(tick))
	}
	fmt.Fprintf(&b, `<text x="50%%" y="100%%" dy="35">%s</text>`, escape(c.XTitle))
	if c.chosen != nil {
		fmt.Fprintf(&b, `<line class="chosen" x1="%.4g%%" x2="%.4[1]g%%" y2="100%%"/>`, c.x.percent(*c.chosen))
	}
	for _, l := range slices.Backward(c.Lines) {
		l.draw(&b, c.x, y)
	}
	return template.HTML(b.String() + "</svg>")
}

func (l line) draw(b *strings.Builder, x, y scale) {
	if l.scattered {
		for i := range l.xs {
			fmt.Fprintf(b, `<circle class="%s point" cx="%.4g%%" cy="%.4g%%" r="2.5"/>`,
				l.Class, x.percent(l.xs[i]), 100-y.percent(l.ys[i]))
		}
		return
	}
	if !l.unjoined {
		l.join(b, x, y)
	}
	if !l.unjoined && (len(l.xs) > mostDots || l.Class == "baseline") {
		return
	}
	for i := range l.xs {
		fmt.Fprintf(b, `<circle class="%s" cx="%.4g%%" cy="%.4g%%" r="3.5"><title>%s: %s</title></circle>`,
			l.Class, x.percent(l.xs[i]), 100-y.percent(l.ys[i]), escape(l.Label), score(l.ys[i]).text)
	}
}

func (l line) join(b *strings.Builder, x, y scale) {
	// A polyline takes no percentages, so it gets a box of its own that stretches.
	fmt.Fprintf(b, `<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline class="%s" points="`, l.Class)
	for i := range l.xs {
		fmt.Fprintf(b, "%.4g,%.4g ", x.percent(l.xs[i]), 100-y.percent(l.ys[i]))
	}
	b.WriteString(`"/></svg>`)
}

// A strip is one row's scores on an axis that its table shares. Any of them may be missing.
type strip struct {
	validation, test *float64
	interval         *stats.Interval
}

func (s strip) values() (values []float64) {
	for _, x := range []*float64{s.validation, s.test} {
		if x != nil {
			values = append(values, *x)
		}
	}
	if s.interval != nil {
		values = append(values, s.interval.Low, s.interval.High)
	}
	return values
}

// withStrips inserts a column of drawings, one for each row and then for each row of the footer.
// The axis fits the rows, and the footer only if that overlaps them: a far-off baseline would squeeze them together.
func (t tabular) withStrips(at int, strips []strip) tabular {
	var values []float64
	for _, s := range strips[:len(t.rows)] {
		values = append(values, s.values()...)
	}
	if values == nil {
		return t
	}
	low, high := slices.Min(values), slices.Max(values)
	for _, s := range strips[len(t.rows):] {
		if own := s.values(); own != nil && slices.Min(own) <= high && slices.Max(own) >= low {
			values = append(values, own...)
		}
	}
	t.legend = splitNames[:1]
	if slices.ContainsFunc(strips, func(s strip) bool { return s.test != nil }) {
		t.legend = splitNames[:]
	}
	if strips[0].interval != nil {
		t.legend = append(t.legend, "interval")
	}
	x := fit(values, 5)
	var labels, rules strings.Builder
	const mostLabels = 5 // a narrow column has room for no more
	ticks := x.ticks()
	for i, tick := range ticks {
		if len(ticks) <= mostLabels || i%2 != len(ticks)%2 {
			fmt.Fprintf(&labels, `<text x="%.4g%%" y="12">%s</text>`, x.percent(tick), x.label(tick))
		}
		fmt.Fprintf(&rules, "M%.4g 0v1", x.percent(tick))
	}
	grid := `<svg viewBox="0 0 100 1" preserveAspectRatio="none"><path class="rule" d="` + rules.String() + `"/></svg>`
	insert := func(rows [][]cell, strips []strip) (wider [][]cell) {
		for i, row := range rows {
			wider = append(wider, slices.Concat(row[:at], []cell{{drawing: strips[i].draw(x, grid)}}, row[at:]))
		}
		return wider
	}
	axis := template.HTML(`<svg class="axis" aria-hidden="true">` + labels.String() + "</svg>")
	t.columns = slices.Concat(t.columns[:at], []column{{axis: axis}}, t.columns[at:])
	t.rows = insert(t.rows, strips)
	t.footer = insert(t.footer, strips[len(t.rows):])
	return t
}

func (s strip) draw(x scale, grid string) template.HTML {
	if slices.ContainsFunc(s.values(), func(value float64) bool { return math.Abs(x.percent(value)-50) > 50.01 }) {
		return `<i class="soft">off the axis</i>`
	}
	var b strings.Builder
	b.WriteString(`<svg class="strip" aria-hidden="true">` + grid)
	if s.interval == nil && s.validation != nil && s.test != nil {
		fmt.Fprintf(&b, `<line class="gap" x1="%.4g%%" x2="%.4g%%" y1="50%%" y2="50%%"/>`, x.percent(*s.validation),
			x.percent(*s.test))
	}
	if s.interval != nil {
		fmt.Fprintf(&b, `<line class="interval" x1="%.4g%%" x2="%.4g%%" y1="50%%" y2="50%%"/>`,
			x.percent(s.interval.Low), x.percent(s.interval.High))
	}
	if s.validation != nil {
		fmt.Fprintf(&b, `<circle class="validation" cx="%.4g%%" cy="50%%" r="4.5"/>`, x.percent(*s.validation))
	}
	if s.test != nil {
		fmt.Fprintf(&b, `<circle class="test" cx="%.4g%%" cy="50%%" r="3.5"/>`, x.percent(*s.test))
	}
	return template.HTML(b.String() + "</svg>")
}

// bar draws a share from 0 to 1.
func bar(share float64) cell {
	line := fmt.Sprintf(`<line class="bar" x2="%.4g%%" y1="50%%" y2="50%%"/>`, 100*share)
	return cell{drawing: template.HTML(`<svg class="strip" aria-hidden="true">` + line + "</svg>")}
}
