package fast

// A Squared stand-in knows the sum of a regression's squared errors from products of columns, so that a
// candidate costs it nothing for each row. Its model must not depend on where a feature has its zero.
type Squared interface {
	// SquaresBase prepares one frame of unweighted rows. The base's vectors are the target, a vector of ones and
	// then the features. It returns false if rounding would spoil the answers.
	SquaresBase(vectors []Products) (SquaresBase, bool)
}

// Products are the dot products of one vector with each of a base's vectors, and last with itself.
type Products struct {
	// Train sums over the training rows, and Scored over the scored rows.
	Train, Scored []float64
	// Divisor is what the frame's scaling divides the vector by. The products are of the undivided vectors.
	Divisor float64
}

// A SquaresBase is the work that a side's candidates share. It never changes.
type SquaresBase interface {
	// Errors returns the base's own sum of squared errors on the scored rows.
	Errors() float64
	// NewScorer returns a scorer with working memory of its own.
	NewScorer() SquaresScorer
	// Bytes returns the base's size in memory.
	Bytes() int64
}

// A SquaresScorer serves one thread.
type SquaresScorer interface {
	// Errors returns the sum of squared errors with one more feature, or false if rounding would spoil it.
	Errors(feature Products) (float64, bool)
}
