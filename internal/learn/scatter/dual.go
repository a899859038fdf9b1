package scatter

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// featuresAtOnce dense features are turned into rows at a time, so that those stay in the cache.
const featuresAtOnce = 128

// A dual solver factorises K = ZZᵀ + λI, of which Z is scaled. It serves more features than rows.
type dual struct {
	*Set
	penalty float64
	scale   []float64
	factor  dense.Cholesky
	// lift is added to the eigenvalue of each group's constant vector, which centring made 0.
	// Nothing that is centred notices, and K is no longer near singular.
	lift float64
	null basis
}

func newDual(ctx context.Context, s *Set, penalty float64) (*dual, error) {
	if !s.isFinite() {
		return nil, fast.ErrNotFinite
	}
	d := &dual{Set: s, penalty: penalty, scale: s.scales(penalty)}
	kernel, err := d.kernel(ctx)
	if err != nil {
		return nil, err
	}
	for i, row := range kernel {
		d.lift += row[i] / float64(s.Count)
	}
	var dependent []int
	d.factor.Grow(s.Count)
	for i, row := range kernel {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j := range i + 1 {
			row[j] += float64(d.lift * d.constant(i, j))
		}
		row[i] += penalty
		if !d.factor.Append(row, pivotFloor(penalty)*row[i]) {
			dependent = append(dependent, i)
		}
	}
	for _, i := range dependent {
		d.null = d.null.with(nullVector(&d.factor, i))
	}
	return d, nil
}

// constant returns an entry of the projection on the groups' constant vectors.
func (d *dual) constant(i, j int) float64 {
	if d.group(i) != d.group(j) {
		return 0
	}
	return d.root(i) * d.root(j) / d.Totals[d.group(i)]
}

// kernel returns ZZᵀ.
func (d *dual) kernel(ctx context.Context) ([][]float64, error) {
	kernel := dense.Vectors(d.Count, d.Count)
	var block []int
	var buffer dense.Buffer
	for j, f := range d.Features {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !f.train.sparse {
			block = append(block, j)
		}
		for i, row := range f.train.rows {
			f.train.addTo(kernel[row], d.scale[j]*d.scale[j]*f.train.values[i])
		}
		if len(block) == featuresAtOnce || j == len(d.Features)-1 {
			d.addBlock(kernel, block, buffer.Vectors(d.Count, len(block)))
			block = block[:0]
		}
	}
	// The lower triangle is whole. Sparse features are not centred, so the rows and then the columns are.
	for i, row := range kernel {
		for j := range i {
			kernel[j][i] = row[j]
		}
	}
	for _, row := range kernel {
		d.Center(row)
	}
	for i, row := range kernel {
		for j := range i {
			row[j], kernel[j][i] = kernel[j][i], row[j]
		}
	}
	for _, row := range kernel {
		d.Center(row)
	}
	return kernel, nil
}

// addBlock adds the products of some dense features to the lower triangle.
func (d *dual) addBlock(kernel [][]float64, block []int, rows [][]float64) {
	for place, j := range block {
		for row, value := range d.Features[j].train.values {
			rows[row][place] = d.scale[j] * value
		}
	}
	products := dense.Vectors(vectorsAtOnce, d.Count)
	for from := 0; from < d.Count; from += vectorsAtOnce {
		to := min(from+vectorsAtOnce, d.Count)
		for i := range products {
			products[i] = products[i][:to]
		}
		dense.Products(nil, products, rows[from:to], rows[:to])
		for i := from; i < to; i++ {
			dense.AddScaled(kernel[i][:i+1], 1, products[i-from])
		}
	}
}

// invert replaces a centred u by K⁻¹u.
func (d *dual) invert(u []float64) {
	d.null.reject(u)
	d.factor.Solve(u)
	d.null.reject(u)
	d.Center(u)
}

// Solve uses that A⁻¹ is (I − ZᵀK⁻¹Z)/λ, or ZᵀK⁻²Z if λ is 0.
func (d *dual) Solve(_ context.Context, r []float64) error {
	u, back := make([]float64, d.Count), slices.Clone(r)
	d.scaleTwice(back)
	d.Combine(u, back)
	d.invert(u)
	if d.penalty == 0 {
		d.invert(u)
		d.Project(r, u)
		d.scaleTwice(r)
		return nil
	}
	d.Project(back, u)
	dense.AddScaled(r, -1, back)
	dense.Affine(r, 1/d.penalty, r, 0)
	return nil
}

func (d *dual) scaleTwice(x []float64) {
	dense.Multiply(x, x, d.scale)
	dense.Multiply(x, x, d.scale)
}

func (d *dual) Regress(_ context.Context, coefficients, residuals, y []float64) error {
	u := slices.Clone(y)
	d.invert(u)
	d.Project(coefficients, u)
	dense.Affine(residuals, d.penalty, u, 0)
	return nil
}

func (*dual) Converged() bool { return true }

// Slack is the diagonal of λK⁻¹, without the constant vectors' part.
func (d *dual) Slack(ctx context.Context, dst []float64) error {
	unit := make([]float64, d.Count)
	for row := range dst {
		if err := ctx.Err(); err != nil {
			return err
		}
		clear(unit)
		unit[row] = 1
		d.factor.Forward(unit)
		dst[row] = d.penalty * (dense.Dot(unit, unit) - d.constant(row, row)/(d.penalty+d.lift))
	}
	return nil
}
