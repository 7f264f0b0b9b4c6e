package sparse

// SquaredDistance returns the square of the Euclidean distance.
func SquaredDistance(a, b []float64) float64 {
	var even, odd float64 // two sums, so that neither waits for the other
	b = b[:len(a)]
	for i := 1; i < len(a); i += 2 {
		x, y := a[i-1]-b[i-1], a[i]-b[i]
		even, odd = even+x*x, odd+y*y
	}
	if last := len(a) - 1; last%2 == 0 {
		even += (a[last] - b[last]) * (a[last] - b[last])
	}
	return even + odd
}
