package figure

import "slices"

// A Chart draws lines over two axes.
type Chart struct {
	Title, Subtitle string
	XTitle, YTitle  string
	X               Scale
	Lines           []Line
	// Upright is the x of an upright rule, if there is one, and UprightLabel names it in the legend.
	Upright      *float64
	UprightLabel string
}

// A Line is one series of a chart.
type Line struct {
	Series Series
	// Label names it in the legend.
	Label  string
	Xs, Ys []float64
	// Scattered has many points, which are not joined.
	Scattered bool
	// Unjoined has a few points, which are drawn in full and not joined.
	Unjoined bool
}

// Extend adds a point.
func (l *Line) Extend(x, y float64) {
	l.Xs = append(l.Xs, x)
	l.Ys = append(l.Ys, y)
}

// Joined reports whether a line runs through the points.
func (l Line) Joined() bool { return !l.Scattered && !l.Unjoined }

// Marked reports whether each point has a marker. Those of a long line would hide it.
func (l Line) Marked() bool {
	const most = 40
	return l.Unjoined || l.Joined() && len(l.Xs) <= most && l.Series != Baseline
}

// Add adds a line, unless it has no points.
func (ch *Chart) Add(l Line) {
	if len(l.Ys) > 0 {
		ch.Lines = append(ch.Lines, l)
	}
}

// Y returns the scale that holds all lines.
func (ch Chart) Y() Scale {
	var values []float64
	for _, l := range ch.Lines {
		values = append(values, l.Ys...)
	}
	return Fit(values, 5)
}

// SVG draws the chart.
func (ch Chart) SVG() []byte {
	const height = 125.0
	c := newCanvas(ch.Title, ch.Subtitle)
	c.legend(ch.keys(c))
	top := c.y + drop
	y := span{ch.Y(), top + height, top}
	left := margin
	for _, line := range wrap(ch.YTitle, height+2*lineHeight, 2) {
		c.upright(left+lineHeight/2, top+height/2, line)
		left += lineHeight
	}
	x := span{ch.X, left + widestLabel(y.Scale) + 8, rightEnd(ch.X)}
	for _, tick := range y.Ticks() {
		c.rule(x.from, y.at(tick), x.to, y.at(tick), gridColor)
		c.text(x.from-4, y.at(tick), y.Label(tick), ending)
	}
	c.rule(x.from, y.from, x.from, y.to, ink)
	c.y = y.from
	c.xAxis(x, ch.XTitle)
	if ch.Upright != nil {
		c.rule(x.at(*ch.Upright), y.from, x.at(*ch.Upright), y.to, ink)
	}
	for _, l := range slices.Backward(ch.Lines) {
		var coordinates []float64
		for i := range l.Xs {
			coordinates = append(coordinates, x.at(l.Xs[i]), y.at(l.Ys[i]))
		}
		l.draw(c, coordinates, coordinates)
	}
	return c.finish()
}

func (ch Chart) keys(c *canvas) (keys []key) {
	for _, l := range ch.Lines {
		keys = append(keys, key{l.Label, func(x1, x2, y float64) {
			l.draw(c, []float64{x1, y, x2, y}, []float64{(x1 + x2) / 2, y})
		}})
	}
	if ch.Upright != nil {
		keys = append(keys, key{ch.UprightLabel, func(x1, x2, y float64) { c.rule((x1+x2)/2, y-4, (x1+x2)/2, y+4, ink) }})
	}
	return keys
}

// draw takes the line's course and its points as x, y, x, y…
func (l Line) draw(c *canvas, course, points []float64) {
	if l.Joined() {
		c.polyline(l.Series, course...)
	}
	for point := range slices.Chunk(points, 2) {
		if l.Scattered {
			c.point(l.Series, point[0], point[1])
		} else if l.Marked() {
			c.marker(l.Series, point[0], point[1])
		}
	}
}
