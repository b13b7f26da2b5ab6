//go:build !(goexperiment.simd && amd64)

package kernel

func combineVector([]Tile, []Tile, int, []float64, float64) bool     { return false }
func addProductsVector([]Lanes, []Tile, int, []Tile) bool            { return false }
func nearestVector([]Tile, []Tile, []Tile, int, []float64, int) bool { return false }
func logisticVector([]Tile, []Tile, int, *Lanes, *Lanes) bool        { return false }
