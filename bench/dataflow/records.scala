// Spark's side of the workloads on records. Its types and checksums are those of testdata/job.
object Records extends Serializable {
  import org.apache.spark.sql.SparkSession
  import scala.collection.mutable

  final val Multiplier = 1000003L

  def blend(a: Long, b: Long): Long = {
    val z = (a * Multiplier + b + 1) * 0x9e3779b97f4a7c15L
    z ^ (z >>> 29)
  }

  def mark(s: String): Long = {
    var sum = s.length.toLong
    var i = math.max(0, s.length - 6)
    while (i < s.length) { sum = sum * 131 + s.charAt(i); i += 1 }
    sum
  }

  def answer(sum: Long): () => String = () => sum.toString

  case class Hit(address: String, user: String, time: Long, method: String, path: String, status: Int, bytes: Int)
  case class Session(user: String, start: Long, paths: mutable.ArrayBuffer[String])
  case class Document(id: Int, words: Array[String])
  case class Order(id: Long, email: String, region: String, product: String, day: Int, quantity: Int, cents: Long)
  case class Customer(email: String, name: String, country: String)
  case class Cell(region: String, product: String, week: Int)
  case class Totals(orders: Long, units: Long, cents: Long, dearest: Long)

  def hits(spark: SparkSession, data: String) = spark.sparkContext.textFile(data + "/access.log").map { line =>
    val f = line.split(' ')
    Hit(f(0), f(1), f(2).toLong, f(3), f(4), f(5).toInt, f(6).toInt)
  }

  def sessions(spark: SparkSession, data: String) = answer(hits(spark, data).map(h => (h.user, h)).groupByKey().flatMap { case (user, group) =>
    val all = mutable.ArrayBuffer[Session]()
    var last = 0L
    for (hit <- group.toArray.sortBy(_.time)) {
      if (all.isEmpty || hit.time - last > 30 * 60 * 1000) all += Session(user, hit.time, mutable.ArrayBuffer())
      all.last.paths += hit.path
      last = hit.time
    }
    all
  }.map(s => blend(blend(mark(s.user), s.start), blend(s.paths.length, mark(s.paths(0))))).reduce(_ + _))

  def distinct(spark: SparkSession, data: String) = answer(hits(spark, data).map(_.path).distinct().map(p => blend(mark(p), 0)).reduce(_ + _))

  def paths(spark: SparkSession, data: String) = answer(hits(spark, data).sortBy(_.path).mapPartitions { sorted =>
    var sum = 0L
    var weight = 1L
    sorted.foreach { h => sum = sum * Multiplier + mark(h.path); weight *= Multiplier }
    Iterator((sum, weight))
  }.collect().foldLeft(0L) { case (before, (sum, weight)) => before * weight + sum })

  def top(spark: SparkSession, data: String) = answer(
    hits(spark, data).filter(_.status == 200).map(h => (h.path, h.bytes.toLong)).reduceByKey(_ + _).map(_.swap).top(100)
      .foldLeft(0L) { case (sum, (bytes, path)) => blend(sum, blend(mark(path), bytes)) })

  def collect(spark: SparkSession, data: String) = answer(hits(spark, data).collect().foldLeft(0L)((sum, h) => sum * Multiplier + h.time + h.path.length))

  def documents(spark: SparkSession, data: String) = spark.sparkContext.textFile(data + "/documents.txt").map { line =>
    val tab = line.indexOf('\t')
    Document(line.substring(0, tab).toInt, line.substring(tab + 1).split(' '))
  }

  def index(spark: SparkSession, data: String) = answer(documents(spark, data).flatMap(d => d.words.iterator.map((_, d.id)))
    .aggregateByKey(mutable.ArrayBuffer[Int]())(_ += _, _ ++= _)
    .map { case (word, ids) => blend(mark(word), blend(ids.length, ids.foldLeft(0L)(_ + _))) }.reduce(_ + _))

  def iterate(spark: SparkSession, data: String) = {
    val cached = documents(spark, data).cache()
    var sum = 0L
    for (_ <- 1 to 10) {
      val limit = (sum & 7).toInt
      sum = blend(sum, cached.map(d => d.words.count(_.length > limit).toLong * d.id).reduce(_ + _))
    }
    cached.unpersist()
    answer(sum)
  }

  // Splitting lines is faster than Spark's reader of CSV, and will do for files with no quotes.
  def fields(spark: SparkSession, path: String) =
    spark.sparkContext.textFile(path).mapPartitionsWithIndex((i, lines) => lines.drop(if (i == 0) 1 else 0).map(_.split(',')))

  def orders(spark: SparkSession, data: String) =
    fields(spark, data + "/orders.csv").map(f => Order(f(0).toLong, f(1), f(2), f(3), f(4).toInt, f(5).toInt, f(6).toLong))

  def customers(spark: SparkSession, data: String) = fields(spark, data + "/customers.csv").map(f => (f(0), Customer(f(0), f(1), f(2))))

  def rollup(spark: SparkSession, data: String) = answer(orders(spark, data).map(o => (Cell(o.region, o.product, o.day / 7), Totals(1, o.quantity, o.cents, o.cents)))
    .reduceByKey((a, b) => Totals(a.orders + b.orders, a.units + b.units, a.cents + b.cents, math.max(a.dearest, b.dearest)))
    .map { case (c, t) => blend(blend(blend(mark(c.region), mark(c.product)), c.week), blend(blend(t.orders, t.units), blend(t.cents, t.dearest))) }.reduce(_ + _))

  def emails(spark: SparkSession, data: String) = answer(orders(spark, data).keyBy(_.email).join(customers(spark, data))
    .map { case (_, (o, c)) => (c.country, o.cents) }.reduceByKey(_ + _).map { case (country, cents) => blend(mark(country), cents) }.reduce(_ + _))

  def outer(spark: SparkSession, data: String) = answer(customers(spark, data).fullOuterJoin(orders(spark, data).keyBy(_.email))
    .map { case (_, (c, o)) => blend(c.fold(0L)(c => mark(c.name)), o.fold(0L)(_.id)) }.reduce(_ + _))

  def cogroup(spark: SparkSession, data: String) = answer(customers(spark, data).cogroup(orders(spark, data).keyBy(_.email))
    .map { case (email, (cs, os)) => blend(blend(mark(email), cs.size), os.foldLeft(0L)(_ + _.cents)) }.reduce(_ + _))

  def json(spark: SparkSession, data: String) = answer(spark.read.schema("device STRING, action STRING, millis BIGINT").json(data + "/events.jsonl").rdd
    .map(row => (row.getString(0), (row.getString(1), row.getLong(2))))
    .aggregateByKey(mutable.HashMap[String, Long]())(
      (millis, e) => { millis(e._1) = millis.getOrElse(e._1, 0L) + e._2; millis },
      (a, b) => { for ((action, n) <- b) a(action) = a.getOrElse(action, 0L) + n; a })
    .map { case (device, millis) => blend(mark(device), millis.iterator.map { case (action, n) => blend(mark(action), n) }.sum) }.reduce(_ + _))
}
