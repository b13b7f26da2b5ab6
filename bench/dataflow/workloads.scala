// Spark's side of the benchmark. Its rows and checksums are those of examples/workloads.
// A workload does the timed work, and returns what turns its result into an answer.
object Workloads extends Serializable {
  import org.apache.spark.SparkContext

  final val Multiplier = 1000003L
  final val OrdersEach = 10

  def mix(i: Long): Long = {
    var z = (i + 1) * 0x9e3779b97f4a7c15L
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL
    z ^ (z >>> 31)
  }

  // Several partitions for each core keep the memory of a task small.
  def numbers(sc: SparkContext, n: Long) = sc.range(0, n, 1, 8 * sc.defaultParallelism)

  def wordCount(sc: SparkContext, path: String): () => String = {
    val counts = sc.textFile(path).flatMap(_.split(' ')).map((_, 1)).reduceByKey(_ + _).collect()
    () => {
      val sums = counts.map { case (word, count) =>
        val crc = new java.util.zip.CRC32
        crc.update(word.getBytes("UTF-8"))
        mix((crc.getValue << 31) + count)
      }
      s"${counts.length}/${sums.sum}"
    }
  }

  def sort(sc: SparkContext, rows: Long): () => String = {
    val digests = numbers(sc, rows).map(i => (mix(i), i)).sortByKey().mapPartitions { pairs =>
      var sum = 0L
      var weight = 1L
      pairs.foreach { pair => sum = sum * Multiplier + pair._2; weight *= Multiplier }
      Iterator((sum, weight))
    }.collect()
    () => digests.foldLeft(0L) { case (before, (sum, weight)) => before * weight + sum }.toString
  }

  def join(sc: SparkContext, rows: Long): () => String = {
    val n = rows / OrdersEach
    val customers = numbers(sc, n).map(i => (mix(i), i))
    val orders = numbers(sc, rows).map(i => (mix((mix(i) >>> 1) % n), i))
    val sum = orders.join(customers).map { case (_, (order, customer)) => mix(order * Multiplier + customer) }.reduce(_ + _)
    () => sum.toString
  }
}
