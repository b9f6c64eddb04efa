//! Work saved in IndexedDB, a slot for each piece.

use std::rc::Rc;

use futures::{
    FutureExt,
    future::{LocalBoxFuture, Shared},
};
use idb::{Database, ObjectStore, Transaction, TransactionMode};
use js_sys::{Array, Date};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::web::error::describe;

/// Every project site of one owner shares an origin, hence the name.
const DATABASE: &str = "perfdrop";
const STORE: &str = "reports";

/// In the store it is `[slot, summary, time, report file, view]`.
pub struct Record {
    pub slot: String,
    pub summary: String,
    pub time: f64,
    pub file: Blob,
    /// Apart from the file, so that a click need not encode every run.
    pub view: String,
}

/// A line of the list on the empty page.
#[derive(Clone, PartialEq)]
pub struct Saved {
    pub slot: String,
    pub label: String,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

thread_local! {
    /// On one connection, transactions take effect in the order in which they were begun.
    static CONNECTION: Shared<LocalBoxFuture<'static, Result<Rc<Database>, Error>>> = connect().boxed_local().shared();
}

impl From<idb::Error> for Error {
    fn from(error: idb::Error) -> Self {
        match error {
            idb::Error::DomException(exception) => Self(describe(&exception)),
            _ => Self("the browser refused".into()),
        }
    }
}

impl Record {
    fn read(value: JsValue) -> Option<Self> {
        let fields: Array = value.dyn_into().ok()?;
        Some(Self {
            slot: fields.get(0).as_string()?,
            summary: fields.get(1).as_string()?,
            time: fields.get(2).as_f64()?,
            file: fields.get(3).dyn_into().ok()?,
            view: fields.get(4).as_string().unwrap_or_default(),
        })
    }

    fn write(self) -> JsValue {
        Array::of5(
            &self.slot.into(),
            &self.summary.into(),
            &self.time.into(),
            &self.file,
            &self.view.into(),
        )
        .into()
    }

    fn listed(self) -> Saved {
        let when = String::from(Date::new(&self.time.into()).to_locale_string("en-GB", &JsValue::UNDEFINED));
        Saved {
            slot: self.slot,
            label: format!("{}, {when}", self.summary),
        }
    }
}

async fn connect() -> Result<Rc<Database>, Error> {
    let database = Database::builder(DATABASE)
        .version(1)
        .add_object_store(ObjectStore::builder(STORE))
        .build()
        .await?;
    Ok(Rc::new(database))
}

async fn begin(mode: TransactionMode) -> Result<(Transaction, ObjectStore), Error> {
    let transaction = CONNECTION.with(Shared::clone).await?.transaction(&[STORE], mode)?;
    let store = transaction.object_store(STORE)?;
    Ok((transaction, store))
}

/// A full store lets a request succeed, and then aborts its transaction.
async fn finish(transaction: Transaction) -> Result<(), Error> {
    if transaction.commit()?.await?.is_committed() {
        Ok(())
    } else {
        Err(Error("the browser has no room for it".into()))
    }
}

pub async fn get(slot: &str) -> Result<Option<Record>, Error> {
    let (_, store) = begin(TransactionMode::ReadOnly).await?;
    Ok(store.get(JsValue::from(slot))?.await?.and_then(Record::read))
}

/// The latest first.
pub async fn list() -> Result<Vec<Saved>, Error> {
    let (_, store) = begin(TransactionMode::ReadOnly).await?;
    let mut records: Vec<Record> = store
        .get_all(None, None)?
        .await?
        .into_iter()
        .filter_map(Record::read)
        .collect();
    records.sort_unstable_by(|a, b| b.time.total_cmp(&a.time));
    Ok(records.into_iter().map(Record::listed).collect())
}

pub async fn put(record: Record) -> Result<(), Error> {
    let (transaction, store) = begin(TransactionMode::ReadWrite).await?;
    let key = JsValue::from(&record.slot);
    store.put(&record.write(), Some(&key))?;
    finish(transaction).await
}

/// One slot, or all.
pub async fn delete(slot: Option<&str>) -> Result<(), Error> {
    let (transaction, store) = begin(TransactionMode::ReadWrite).await?;
    match slot {
        Some(slot) => _ = store.delete(JsValue::from(slot))?,
        None => _ = store.clear()?,
    }
    finish(transaction).await
}
