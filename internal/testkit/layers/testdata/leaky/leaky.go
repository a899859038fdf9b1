// Package leaky exports types of package time in several ways, and hides one.
package leaky

import (
	"iter"
	"time"
)

type Alias = time.Month

type Field struct{ Waits map[string][]*time.Duration }

type Embedded struct{ inner }

type inner struct{ Day time.Weekday }

type Interface interface{ Now() time.Time }

type Method struct{}

func (*Method) At(func(time.Time)) {}

func Generic() iter.Seq[time.Month] { return nil }

type Hidden struct{ began time.Time }

func (h Hidden) start() time.Time { return h.began }
