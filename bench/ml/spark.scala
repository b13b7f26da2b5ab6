// Spark's side of the benchmark, as tight loops over an RDD of arrays and with MLlib. Each fit
// does its work, and returns what gives its numbers. The points are those of testdata/job.go.
object Fits extends Serializable {
  import org.apache.spark.ml.classification.LogisticRegression
  import org.apache.spark.ml.linalg.Vectors
  import org.apache.spark.ml.regression.LinearRegression
  import org.apache.spark.mllib.clustering.{KMeans, KMeansModel}
  import org.apache.spark.mllib.linalg.{Vector => OldVector, Vectors => OldVectors}
  import org.apache.spark.rdd.RDD
  import org.apache.spark.sql.{DataFrame, SparkSession}

  final val D = 10
  final val K = 10
  final val Rounds = 10

  @transient var arrays: RDD[Array[Double]] = _ // the label is last
  @transient var vectors: RDD[OldVector] = _
  @transient var frame: DataFrame = _
  var n = 0L

  def uniform(i: Long): Double = {
    var z = (i + 1) * 0x9e3779b97f4a7c15L
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL
    ((z ^ (z >>> 31)) >>> 11).toDouble / (1L << 53)
  }

  def point(i: Long): Array[Double] = {
    val p = new Array[Double](D + 1)
    var margin = 8 * (uniform(i * 16 + D) - 0.4)
    for (j <- 0 until D) { p(j) = 4 * uniform(i * 16 + j) - 2; margin += p(j) * (j - 4) / 8 }
    p(D) = if (margin > 0) 1 else 0
    p
  }

  def load(spark: SparkSession, count: Long): Unit = {
    val sc = spark.sparkContext
    sc.getPersistentRDDs.values.foreach(_.unpersist())
    arrays = sc.range(0, count, 1, 2 * sc.defaultParallelism).map(point).cache()
    vectors = arrays.map(p => OldVectors.dense(java.util.Arrays.copyOf(p, D))).cache()
    frame = spark.createDataFrame(arrays.map(p => (p(D), Vectors.dense(java.util.Arrays.copyOf(p, D))))).toDF("label", "features").cache()
    n = vectors.count()
    frame.count()
  }

  def warm(spark: SparkSession, count: Long): Unit = {
    load(spark, math.max(count / 25, 100))
    descent(); lbfgs(); lloyd(); kMeans(); linear()
    load(spark, count)
  }

  def numbers(all: Array[Double]): () => String = () => all.mkString(" ")

  def total(parts: RDD[Array[Double]]): Array[Double] = parts.reduce((a, b) => Array.tabulate(a.length)(i => a(i) + b(i)))

  def descent(): () => String = numbers((1 to Rounds).foldLeft(new Array[Double](D + 1)) { (w, _) =>
    val slopes = total(arrays.mapPartitions { points =>
      val sums = new Array[Double](D + 1)
      while (points.hasNext) {
        val p = points.next()
        var margin = w(D)
        var j = 0
        while (j < D) { margin += w(j) * p(j); j += 1 }
        val miss = 1 / (1 + math.exp(-margin)) - p(D)
        j = 0
        while (j < D) { sums(j) += miss * p(j); j += 1 }
        sums(D) += miss
      }
      Iterator(sums)
    })
    Array.tabulate(D + 1)(j => w(j) - slopes(j) / n)
  })

  def start: Array[Array[Double]] = Array.tabulate(K)(k => point(k).take(D))

  def lloyd(): () => String = numbers((1 to Rounds).foldLeft(start) { (centres, _) =>
    val sums = total(arrays.mapPartitions { points =>
      val sums = new Array[Double](K * (D + 1))
      while (points.hasNext) {
        val p = points.next()
        var best, k = 0
        var least = Double.MaxValue
        while (k < K) {
          val c = centres(k)
          var distance = 0.0
          var j = 0
          while (j < D) { distance += (p(j) - c(j)) * (p(j) - c(j)); j += 1 }
          if (distance < least) { least = distance; best = k }
          k += 1
        }
        var j = 0
        while (j < D) { sums(best * (D + 1) + j) += p(j); j += 1 }
        sums(best * (D + 1) + D) += 1
      }
      Iterator(sums)
    })
    sums.grouped(D + 1).map(s => s.take(D).map(_ / s(D))).toArray
  }.flatten)

  def lbfgs(): () => String = {
    val m = new LogisticRegression().setMaxIter(Rounds).fit(frame)
    numbers(m.coefficients.toArray :+ m.intercept)
  }

  def kMeans(): () => String = numbers(new KMeans().setK(K).setMaxIterations(Rounds).setEpsilon(0)
    .setInitialModel(new KMeansModel(start.map(c => OldVectors.dense(c)))).run(vectors).clusterCenters.flatMap(_.toArray))

  def linear(): () => String = {
    val m = new LinearRegression().setSolver("normal").fit(frame)
    numbers(m.coefficients.toArray :+ m.intercept)
  }
}
