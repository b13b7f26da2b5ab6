// GraphX's side of the benchmark. Each step does its work, and returns what gives its answer.
object Steps extends Serializable {
  import org.apache.spark.SparkContext
  import org.apache.spark.graphx._
  import org.apache.spark.rdd.RDD

  @transient var graph: Graph[Int, Int] = _

  def load(sc: SparkContext, path: String): () => String = {
    sc.getPersistentRDDs.values.foreach(_.unpersist())
    graph = GraphLoader.edgeListFile(sc, path)
    val n = graph.vertices.count()
    () => n.toString
  }

  def checksum(values: RDD[(Long, Double)]): () => String = {
    val (weighted, sum) = values.map { case (id, v) => (v * (id % 1000), v) }.reduce((a, b) => (a._1 + b._1, a._2 + b._2))
    () => "%.5f".formatLocal(java.util.Locale.ROOT, weighted / math.max(sum, 1e-9))
  }

  def pageRank(): () => String = checksum(graph.staticPageRank(10).vertices)

  def components(): () => String = checksum(graph.connectedComponents().vertices.map { case (id, label) => (id, label.toDouble) })

  def warm(sc: SparkContext, path: String): Unit = { load(sc, path); pageRank(); components() }
}
