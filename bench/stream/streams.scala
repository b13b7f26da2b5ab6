// Spark's sides of the benchmark. Each counts the first n files of a folder, a file a batch,
// and returns what gives the folder of its output.
object Streams extends Serializable {
  import java.nio.file.{Files, Paths, attribute}
  import org.apache.spark.sql.{DataFrame, SparkSession, functions => F}
  import org.apache.spark.sql.streaming.Trigger
  import org.apache.spark.streaming._

  def file(input: String, i: Int) = f"$input/$i%05d.txt"
  def folder(scratch: String, batch: Long) = f"$scratch/out/batch=$batch%010d"

  // Spark's own file stream cannot limit a batch.
  class FileByFile(owner: StreamingContext, input: String, n: Int) extends dstream.InputDStream[String](owner) {
    var next = 0
    def start(): Unit = {}
    def stop(): Unit = {}
    def compute(time: Time): Option[org.apache.spark.rdd.RDD[String]] = {
      next += 1
      Some(if (next <= n) context.sparkContext.textFile(file(input, next - 1)) else context.sparkContext.emptyRDD[String])
    }
  }

  @volatile var saved = 0

  // The interval is shorter than a batch takes, so Spark never waits.
  def mapWithState(spark: SparkSession, input: String, scratch: String, n: Int): () => String = {
    val context = new StreamingContext(spark.sparkContext, Milliseconds(500))
    context.checkpoint(s"$scratch/checkpoint")
    saved = 0
    val add = (word: String, count: Option[Long], total: State[Long]) => {
      total.update(total.getOption().getOrElse(0L) + count.get)
      word + "," + total.get()
    }
    new FileByFile(context, input, n).flatMap(_.split(' ')).map((_, 1L)).reduceByKey(_ + _)
      .mapWithState(StateSpec.function(add))
      .foreachRDD { changed =>
        if (saved < n) changed.saveAsTextFile(folder(scratch, saved))
        saved += 1
      }
    context.start()
    while (saved < n) context.awaitTerminationOrTimeout(1)
    () => { context.stop(stopSparkContext = false); s"$scratch/out" }
  }

  def structured(spark: SparkSession, input: String, scratch: String, n: Int): () => String = {
    spark.conf.set("spark.sql.shuffle.partitions", spark.sparkContext.defaultParallelism)
    // It takes files in the order of their times.
    for (i <- 0 until n) Files.setLastModifiedTime(Paths.get(file(input, i)), attribute.FileTime.fromMillis(1000L * (i + 1)))
    val save: (DataFrame, Long) => Unit = (changed, batch) => changed.write.csv(folder(scratch, batch))
    spark.readStream.option("maxFilesPerTrigger", 1).option("pathGlobFilter", (0 until n).map(i => f"$i%05d.txt").mkString("{", ",", "}")).text(input)
      .select(F.explode(F.split(F.col("value"), " ")).as("word")).groupBy("word").count()
      .writeStream.outputMode("update").trigger(Trigger.AvailableNow()).option("checkpointLocation", s"$scratch/checkpoint")
      .foreachBatch(save).start().awaitTermination()
    () => s"$scratch/out"
  }
}
