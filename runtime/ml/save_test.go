package ml_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/ml"
)

func roundTrip[M ml.Model](t *testing.T, path string, model M) {
	require.NoError(t, ml.Save(path, model))
	assert.Equal(t, model, jobtest.Must(ml.Load[M](path)))
}

func TestSavedModelsComeBackExactly(t *testing.T) {
	path, c := filepath.Join(t.TempDir(), "model.json"), ml.Coefficients{Features: []string{"a", "b"}, Weights: []float64{math.Pi, 5e-324}, Intercept: 1.0 / 3}
	roundTrip(t, path, ml.KMeansModel{Centers: [][]float64{{0.1}, {2}}, Sizes: []int64{1, 2}, Cost: 3})
	roundTrip(t, path, ml.LogisticModel{Coefficients: c, Rounds: 3, Converged: true})
	roundTrip(t, path, ml.LinearModel{Coefficients: c, RMSE: 2})

	require.Error(t, ml.Save(path, ml.LinearModel{Coefficients: c, RMSE: math.NaN()}))
	assert.Equal(t, 2.0, jobtest.Must(ml.Load[ml.LinearModel](path)).RMSE)
	assert.Len(t, jobtest.Must(os.ReadDir(filepath.Dir(path))), 1)
}

// Users have files like this one, so it must stay readable.
const version1 = `{"format": "rddc model", "version": 1, "kind": "linear regression", "model": {"features": ["x"], "weights": [2], "intercept": 1, "rmse": 0}}`

func TestOtherFilesAreRefused(t *testing.T) {
	assert.Equal(t, 7.0, jobtest.Must(ml.Read[ml.LinearModel](strings.NewReader(version1))).Predict(3))
	for want, text := range map[string]string{
		"not a whole saved model":     version1[:50],
		"not a saved model":           "{}",
		"has format version 2":        strings.Replace(version1, `"version": 1`, `"version": 2`, 1),
		`is a "k-means", not a "line`: strings.Replace(version1, "linear regression", "k-means", 1),
		"damaged":                     strings.Replace(version1, "[2]", "[2, 3]", 1),
	} {
		assert.ErrorContains(t, jobtest.ErrorOf(ml.Read[ml.LinearModel](strings.NewReader(text))), want)
	}
}
