package numeric

import "math"

// A Scaled is a vector times a weight.
type Scaled struct {
	X      []float64
	Weight float64
}

// Sum sets dst to the sum of the terms, added in order, each product rounded on its own.
// A term may be dst itself.
func Sum(dst []float64, terms []Scaled) {
	for _, term := range terms {
		_ = term.X[:len(dst)]
	}
	done := 0
	if AVX2 && len(terms) > 0 {
		done = len(dst) &^ 3
		sumAVX2(dst[:done], terms)
	}
	sumFrom(done, dst, terms)
}

func sumFrom(from int, dst []float64, terms []Scaled) {
	i := from
	for ; i+4 <= len(dst); i += 4 {
		var s0, s1, s2, s3 float64
		for t := range terms {
			x, w := terms[t].X[i:i+4], terms[t].Weight
			s0, s1, s2, s3 = s0+float64(x[0]*w), s1+float64(x[1]*w), s2+float64(x[2]*w), s3+float64(x[3]*w)
		}
		dst[i], dst[i+1], dst[i+2], dst[i+3] = s0, s1, s2, s3
	}
	for ; i < len(dst); i++ {
		sum := 0.0
		for _, term := range terms {
			sum += float64(term.X[i] * term.Weight)
		}
		dst[i] = sum
	}
}

// Softmax turns scores into probabilities in place, after adding each class's offset.
// The scores lie in planes: all rows of class 0, then all rows of class 1, and so on.
// It reports whether every probability is a number.
func Softmax(planes, offsets []float64) (finite bool) {
	rows := len(planes) / len(offsets)
	done := 0
	finite = true
	if AVX2 && rows >= 8 {
		done = rows &^ 7
		if len(offsets) == 2 {
			finite = softmaxOfTwoAVX2(planes, offsets, done, rows)
		} else {
			finite = softmaxAVX2(planes, offsets, done, rows)
		}
	}
	return softmaxFrom(done, planes, offsets) && finite
}

func softmaxFrom(from int, planes, offsets []float64) (finite bool) {
	rows := len(planes) / len(offsets)
	finite = true
	for row := from; row < rows; row++ {
		top := math.Inf(-1)
		for class, offset := range offsets {
			if score := planes[class*rows+row] + offset; score > top {
				top = score
			}
		}
		sum := 0.0
		for class, offset := range offsets {
			e := Exp(planes[class*rows+row] + offset - top)
			planes[class*rows+row] = e
			sum += e
		}
		finite = finite && !math.IsNaN(sum)
		scale := 1 / sum
		for class := range offsets {
			planes[class*rows+row] *= scale
		}
	}
	return finite
}
