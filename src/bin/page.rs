fn main() {
    perfdrop::web::page::start();
}
