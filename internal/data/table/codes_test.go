package table

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func draw(rows int, value func() float64, more ...float64) []float64 {
	for range rows {
		more = append(more, value())
	}
	return more
}

func times(n int, x float64) []float64 { return slices.Repeat([]float64{x}, n) }

func TestCodesForMissingValuesAreFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pressure := func() float64 { return math.Round(120 + 15*random.NormFloat64()) }
	age := func() float64 { return float64(18 + random.IntN(70)) }
	scale := func() float64 { return float64(1 + random.IntN(5)) }
	income := func() float64 { return math.Round(3e4 * math.Exp(random.NormFloat64())) }
	single := float64(float32(999.9))
	for name, c := range map[string]struct{ values, want []float64 }{
		"below":          {draw(200, pressure, -999, -999, math.NaN()), []float64{-999}},
		"above":          {draw(200, pressure, times(3, 999)...), []float64{999}},
		"a near heap":    {draw(170, func() float64 { return float64(100 + random.IntN(350)) }, times(30, 999)...), []float64{999}},
		"after ages":     {draw(170, func() float64 { return float64(18 + random.IntN(48)) }, times(30, 99)...), []float64{99}},
		"both":           {draw(200, pressure, -99, -99, 9999, 9999), []float64{-99, 9999}},
		"most rows":      {draw(20, pressure, times(200, 9999)...), []float64{9999}},
		"minus one":      {draw(200, age, times(6, -1)...), []float64{-1}},
		"only negative":  {draw(200, income, -99, -99), []float64{-99}},
		"among signs":    {draw(200, random.NormFloat64, -99, -99, -99), []float64{-99}},
		"nine":           {draw(200, scale, times(12, 9)...), []float64{9}},
		"several":        {draw(200, scale, append(times(5, 98), times(5, 99)...)...), []float64{98, 99}},
		"32 bits":        {draw(200, random.NormFloat64, single, single), []float64{single}},
		"a fill value":   {draw(200, pressure, 9.96921e36, 9.96921e36), []float64{9.96921e36}},
		"a least number": {draw(200, pressure, -32768, -32768), []float64{-32768}},
	} {
		if got, _, _ := NewNumbers("x", c.values).MissingCodes(); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	sparse := Zeros("x", 100)
	for row, x := range []float64{1, -999, 1, -999} {
		sparse.Sparse.Add(row, x)
	}
	if got, low, high := sparse.MissingCodes(); !slices.Equal(got, []float64{-999}) || low != 0 || high != 1 {
		t.Errorf("a sparse column has the codes %v beside %v to %v", got, low, high)
	}
}

func TestHonestNumbersAreNoCodes(t *testing.T) {
	source := rand.NewPCG(2, 2)
	random := rand.New(source)
	pareto := func() float64 { return math.Floor(1 / (1 - random.Float64())) }
	for name, value := range map[string]func() float64{
		"mostly zeros":       func() float64 { return max(0, math.Floor(4*random.ExpFloat64()-10)) },
		"a heavy tail":       pareto,
		"capped at 99":       func() float64 { return min(99, pareto()) },
		"capped at 999":      func() float64 { return min(999, math.Round(100*math.Exp(1.5*random.NormFloat64()))) },
		"ages to 99":         func() float64 { return min(99, math.Round(70+15*random.NormFloat64())) },
		"signs":              func() float64 { return float64(random.IntN(3) - 1) },
		"from minus one":     func() float64 { return float64(random.IntN(12) - 1) },
		"changes":            func() float64 { return math.Round(3 + 2*random.NormFloat64()) },
		"digits":             func() float64 { return float64(random.IntN(10)) },
		"prices":             func() float64 { return []float64{4.99, 9.99, 12.99, 19.99, 99.99}[random.IntN(5)] },
		"round prices":       func() float64 { return []float64{19, 29, 39, 49, 59, 99}[random.IntN(6)] },
		"longitudes":         func() float64 { return []float64{-77, 4.9, 10.7, 24.9, 116.4, 151.2}[random.IntN(6)] },
		"a flag":             func() float64 { return float64(999 * random.IntN(2)) },
		"a loss of all":      func() float64 { return max(-1, random.NormFloat64()) },
		"scaled with a hole": func() float64 { return []float64{-1, 0.5, 0.6, 0.7, 1}[random.IntN(5)] },
	} {
		source.Seed(2, 2) // the cases come in any order
		for _, rows := range []int{50, 200, 2000} {
			for range 100 {
				if codes, low, high := NewNumbers("x", draw(rows, value)).MissingCodes(); codes != nil {
					t.Errorf("%s, %d rows: %v was taken for a code beside %v to %v", name, rows, codes, low, high)
				}
			}
		}
	}
}

func TestACodeInNewRowsIsJudgedByTheKnownRange(t *testing.T) {
	for _, c := range []struct {
		x, low, high float64
		want         bool
	}{
		{-999, 60, 200, true}, {9999, 60, 200, true}, {-1, 18, 90, true},
		{-999, -999, 200, false}, {99, 18, 90, false}, {-1, 0, 5, false}, {5000, 60, 200, false},
	} {
		if got := IsMissingCode(c.x, c.low, c.high); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
