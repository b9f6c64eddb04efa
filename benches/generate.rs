//! `generate KIND SIZE PATH` writes a made-up input for the benchmarks.
//!
//! A KIND such as `log:printed/trtexec.log` is that fixture inside a log.
//! SIZE is megabytes, or the number of runs or names. Profiles print their exact kernel time in milliseconds.

use std::{
    error::Error,
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
};

type Done = Result<(), Box<dyn Error>>;

/// One kernel launch, in nanoseconds.
struct Launch {
    id: u64,
    call: u64,
    duration: u64,
    name: String,
}

fn scatter(id: u64, range: u64) -> u64 {
    (id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20) % range
}

fn launch(id: u64) -> Launch {
    let kind = ["gemm", "elementwise", "softmax", "flash_fwd", "nccl_all_reduce"][scatter(id, 5) as usize];
    let name = format!(
        "void demo::{kind}_kernel<float, {}, demo::Traits<128, 64>>(float const*, float*, int)",
        scatter(id, 200)
    );
    Launch {
        id,
        call: id * 40_000 + scatter(id, 9_000),
        duration: 2_000 + scatter(id, 50_021),
        name,
    }
}

/// Writes a head, rows until the size is reached, and a tail.
fn fill(path: &Path, megabytes: f64, [head, tail]: [&str; 2], row: impl Fn(&Launch) -> String) -> Done {
    let (mut file, mut written, mut total) = (BufWriter::new(File::create(path)?), 0, 0);
    file.write_all(head.as_bytes())?;
    for launch in (1..).map(launch) {
        let text = row(&launch);
        file.write_all(text.as_bytes())?;
        (written, total) = (written + text.len(), total + launch.duration);
        if written as f64 >= megabytes * 1e6 {
            break;
        }
    }
    println!("{}", total as f64 / 1e6);
    Ok(file.write_all(tail.as_bytes())?)
}

fn micros(time: u64) -> String {
    format!("{}.{:03}", time / 1000, time % 1000)
}

fn torch(
    Launch {
        id,
        call,
        duration,
        name,
    }: &Launch,
) -> String {
    let event = |category: &str, name: &str, start: u64, duration: u64, args: &str| {
        let (start, duration) = (micros(1_419_247_000_000_000 + start), micros(duration));
        format!(
            ",\n  {{\n    \"ph\": \"X\", \"cat\": \"{category}\", \"name\": \"{name}\", \"pid\": 71, \"tid\": 71,\n    \"ts\": {start}, \"dur\": {duration},\n    \
             \"args\": {{\n      \"External id\": {id}, {args}\n    }}\n  }}"
        )
    };
    let shape =
        r#""stream": 7, "registers per thread": 64, "shared memory": 0, "grid": [256, 1, 1], "block": [128, 1, 1]"#;
    event(
        "cpu_op",
        "aten::linear",
        call - 3_000,
        20_000,
        r#""Record function id": 0, "Sequence number": 12"#,
    ) + &event(
        "cpu_op",
        "aten::addmm",
        call - 1_000,
        15_000,
        r#""Record function id": 0, "Sequence number": 12"#,
    ) + &event(
        "cuda_runtime",
        "cudaLaunchKernel",
        *call,
        5_000,
        &format!(r#""cbid": 211, "correlation": {id}"#),
    ) + &event(
        "kernel",
        name,
        call + 9_000,
        *duration,
        &format!(r#""device": 0, "correlation": {id}, {shape}"#),
    )
}

fn request(&Launch { id, call, .. }: &Launch) -> String {
    let sent = 1_760_000_000_000_000_000 + call * 500;
    let times: Vec<String> = (0..128)
        .map(|at| (sent + 40_000_000 + at * 11_000_000 + scatter(id + at, 900_000)).to_string())
        .collect();
    let piece = |at: u64| {
        let token = [
            " the", " cat", r"\\n", " sat", ",", " quietly", " on", " a", " mat", ".",
        ][scatter(id * 128 + at, 10) as usize];
        format!(
            r#"{{"response":"data: {{\"id\":\"chatcmpl-{id:032x}\",\"object\":\"chat.completion.chunk\",\"created\":1760000000,\"model\":\"made-up\",\"choices\":[{{\"index\":0,\"delta\":{{\"content\":\"{token}\"}},\"logprobs\":null,\"finish_reason\":null}}]}}\n\n"}}"#
        )
    };
    let (comma, pieces) = (if id > 1 { "," } else { "" }, (0..128).map(piece).collect::<Vec<_>>());
    format!(
        r#"{comma}{{"timestamp":{sent},"request_inputs":{{"payload":"{}"}},"response_timestamps":[{}],"response_outputs":[{}]}}"#,
        "word ".repeat(200),
        times.join(","),
        pieces.join(",")
    )
}

fn aiperf(&Launch { id, call, duration, .. }: &Launch) -> String {
    let gaps: Vec<String> = (0..64)
        .map(|at| (8.0 + scatter(id + at, 4_000_000) as f64 / 1e6).to_string())
        .collect();
    format!(
        "{{\"metadata\":{{\"x_request_id\":\"{id:032x}\",\"request_start_ns\":{}}},\"metrics\":{{\"request_latency\":{{\"value\":{},\"unit\":\"ms\"}},\
         \"inter_chunk_latency\":{{\"value\":[{}],\"unit\":\"ms\"}}}}}}\n",
        1_760_000_000_000_000_000 + call * 500,
        700 + duration / 1000,
        gaps.join(",")
    )
}

/// One GPU of eight, sampled ten times a second.
fn sample(&Launch { id, duration, .. }: &Launch) -> String {
    let tenths = id / 8;
    let clock = format!(
        "{:02}:{:02}:{:02}.{}00",
        tenths / 36_000 % 24,
        tenths / 600 % 60,
        tenths / 10 % 60,
        tenths % 10
    );
    format!(
        "2026/03/{:02} {clock}, {}, Made-up GPU 80GB, {} %, {duration} MiB, {}.25 W\n",
        1 + tenths / 864_000,
        id % 8,
        scatter(id, 101),
        70 + scatter(id, 600)
    )
}

fn database(path: &Path, megabytes: f64) -> Done {
    let connection = rusqlite::Connection::open(path)?;
    connection.execute_batch(&format!(
        "PRAGMA journal_mode = OFF;
         CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);
         CREATE TEMP VIEW launches AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < {})
             SELECT id, id * 40000 + id * 7919 % 9000 AS call, 2000 + id * 104729 % 50021 AS duration FROM n;
         INSERT INTO StringIds SELECT id, iif(id = 201, 'cudaLaunchKernel_v7000', 'void demo::gemm<' || id || '>(float *)') FROM (SELECT id FROM launches LIMIT 201);
         CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL AS SELECT call + 9000 AS start, call + 9000 + duration AS end, 0 AS deviceId, 7 AS streamId,
             id AS correlationId, 71 << 24 AS globalPid, 1 + id * 31 % 200 AS demangledName, 256 AS gridX, 1 AS gridY, 1 AS gridZ, 128 AS blockX, 1 AS blockY,
             1 AS blockZ, 64 AS registersPerThread, 4096 AS staticSharedMemory, 0 AS dynamicSharedMemory, 26542080 AS localMemoryTotal, id AS gridId FROM launches;
         CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME AS SELECT call AS start, call + 5000 AS end, 0 AS eventClass, 71 << 24 | 71 AS globalTid, id AS correlationId, 201 AS nameId FROM launches;
         CREATE TABLE NVTX_EVENTS AS SELECT call - 100 AS start, call + 390000 AS end, 59 AS eventType, 'layer' AS text, 71 << 24 | 71 AS globalTid FROM launches WHERE id % 10 = 1;",
        (megabytes * 1e6 / 105.0) as u64
    ))?;
    println!(
        "{}",
        connection.query_row(
            "SELECT sum(end - start) / 1e6 FROM CUPTI_ACTIVITY_KIND_KERNEL",
            [],
            |row| row.get::<_, f64>(0)
        )?
    );
    Ok(())
}

fn metadata(path: &Path, count: u64) -> Done {
    let sample = fs::read_to_string("samples/mlperf/server/metadata.json")?;
    let hardware =
        r#"{"name": "part", "fields": {"limit": {"start": 700.0, "tolerance": 0.05}, "pci_id": "0x000110DE"}},"#
            .repeat(80);
    for id in 0..count {
        let text = sample
            .replace("24810.25", &(20_000 + scatter(id, 9_000)).to_string())
            .replace("Upx8", &format!("Up{}", id % 50));
        fs::create_dir_all(path.join(id.to_string()))?;
        fs::write(
            path.join(format!("{id}/metadata.json")),
            text.replacen('{', &format!("{{\"hardware\": [{hardware}{{}}],"), 1),
        )?;
    }
    Ok(())
}

fn lines(path: &Path, head: &str, count: u64, line: impl Fn(u64) -> String) -> Done {
    Ok(fs::write(
        path,
        (0..count).fold(format!("{head}\n"), |text, id| text + &line(id) + "\n"),
    )?)
}

/// A server's log with a fixture a third of the way in, so that most of it passes a reader that has started.
fn log(path: &Path, megabytes: f64, fixture: &str) -> Done {
    let mut result = Some(fs::read_to_string(Path::new("tests/fixtures").join(fixture))?);
    let mut text = String::new();
    for id in 0.. {
        let rate = scatter(id, 9000);
        text += &match id % 4 {
            0 => format!(
                "INFO 03-01 10:00:00 [loggers.py:81] Engine 000: Avg prompt throughput: {rate}.5 tokens/s, Running: 8 reqs, GPU KV cache usage: 1.5%\n"
            ),
            1 => format!("(APIServer pid=71) INFO:     127.0.0.1:{rate} - \"POST /v1/completions HTTP/1.1\" 200 OK\n"),
            2 => format!(" 45%|████▌     | {rate}/9000 [00:04<00:05,  9.91it/s]\r"),
            _ => format!("[rank0]: step {id}, loss {rate}e-4, learning rate 3e-4\n"),
        };
        let done = text.len() as f64 / (megabytes * 1e6);
        if done >= 1.0 {
            break;
        }
        if done >= 0.33 && text.ends_with('\n') {
            text += &result.take().unwrap_or_default();
        }
    }
    Ok(fs::write(path, text)?)
}

fn main() -> Done {
    let [_, kind, size, path] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: generate KIND SIZE PATH".into());
    };
    let (size, path) = (size.parse::<f64>()?, Path::new(path));
    match kind.as_str() {
        "pytorch" => fill(
            path,
            size,
            [r#"{"schemaVersion": 1, "traceEvents": [{"ph": "M"}"#, "]}"],
            torch,
        ),
        "raw-export" => fill(
            path,
            size,
            [
                r#"{"experiments":[{"experiment":{"mode":"concurrency","value":8},"requests":["#,
                "]}]}",
            ],
            request,
        ),
        "aiperf-records" => fill(path, size, ["", ""], aiperf),
        "nvprof-csv" => {
            let head = "==1== Profiling result:\n\"Start\",\"Duration\",\"Grid X\",\"Grid Y\",\"Grid Z\",\"Block X\",\"Block Y\",\"Block Z\",\"Registers Per Thread\",\"Size\",\"Throughput\",\"Device\",\"Context\",\"Stream\",\"Name\",\"Correlation_ID\"\nus,us,,,,,,,,B,B/s,,,,,\n";
            fill(path, size, [head, ""], |it| {
                format!(
                    "{}000,{}000,256,1,1,128,1,1,64,,,\"Made-up GPU (0)\",\"1\",\"7\",\"{}\",{}\n",
                    micros(it.call),
                    micros(it.duration),
                    it.name,
                    it.id
                )
            })
        }
        "nvprof-text" => {
            let head = "==1== Profiling result:\n   Start  Duration            Grid Size      Block Size     Regs*      Size  Throughput           Device   Context    Stream  Name\n";
            let rest = "            (256 1 1)       (128 1 1)        64         -           -  Made-up GPU (0)         1         7";
            fill(path, size, [head, ""], |it| {
                format!(
                    "{:7.3}s  {:>6}us{rest}  {} [{}]\n",
                    it.call as f64 / 1e9,
                    micros(it.duration),
                    it.name,
                    it.id
                )
            })
        }
        "nsys-csv" => {
            let head = "Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,Bytes (MB),Device,Ctx,Strm,Name\n";
            fill(path, size, [head, ""], |it| {
                format!(
                    "{},{},{},256,1,1,128,1,1,64,,Made-up GPU (0),1,7,\"{}\"\n",
                    it.call, it.duration, it.id, it.name
                )
            })
        }
        "ncu-csv" => {
            let head = "\"ID\",\"Process ID\",\"Process Name\",\"Kernel Name\",\"Section Name\",\"Metric Name\",\"Metric Unit\",\"Metric Value\"\n";
            let row = |it: &Launch, metric: &str| {
                format!(
                    "\"{}\",\"71\",\"app\",\"{}\",\"Speed Of Light\",\"{metric}\",\"ns\",\"{}\"\n",
                    it.id, it.name, it.duration
                )
            };
            fill(path, size, [head, ""], |it| {
                (0..40).fold(row(it, "Duration"), |text, at| text + &row(it, &format!("Metric {at}")))
            })
        }
        "rocprof-trace" => {
            let head =
                "\"Kind\",\"Agent_Id\",\"Kernel_Name\",\"Correlation_Id\",\"Start_Timestamp\",\"End_Timestamp\"\n";
            fill(path, size, [head, ""], |it| {
                format!(
                    "\"KERNEL_DISPATCH\",1,\"{}\",{},{},{}\n",
                    it.name,
                    it.id,
                    it.call,
                    it.call + it.duration
                )
            })
        }
        "nvidia-smi" => {
            let head = "timestamp, index, name, utilization.gpu [%], memory.used [MiB], power.draw [W]\n";
            fill(path, size, [head, ""], sample)
        }
        "nsys-sqlite" => database(path, size),
        "metadata" => metadata(path, size as u64),
        "runs-csv" => lines(
            path,
            "build,model,concurrency,output_token_throughput_avg,time_to_first_token_p99",
            size as u64,
            |id| {
                format!(
                    "b{},m{},{},{}.5,{}.25",
                    id % 2,
                    id / 2 % 50,
                    1 << (id / 100 % 10),
                    900 + scatter(id, 5_000),
                    30 + scatter(id, 901)
                )
            },
        ),
        "kernel-names" => lines(
            path,
            "Time (%),Total Time (ns),Instances,Min (ns),Max (ns),Name",
            size as u64,
            |id| {
                format!(
                    "0.0,{},3,900,2000,\"{}\"",
                    3_000 + scatter(id, 90_000),
                    launch(id).name.replace("128", &id.to_string())
                )
            },
        ),
        _ if let Some(fixture) = kind.strip_prefix("log:") => log(path, size, fixture),
        _ => Err(format!("no generator for {kind}").into()),
    }
}
