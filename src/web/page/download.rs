//! Handing bytes to the user: a download, the clipboard, a picture.

use js_sys::{Array, Promise, Uint8Array};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlAnchorElement, HtmlCanvasElement, HtmlImageElement, Url,
};

use super::app::App;
use crate::web::describe;

pub const SVG: &str = "image/svg+xml";

pub fn blob(bytes: &[u8], media_type: &str) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options)
}

pub fn save(app: App, name: &str, content: Result<Blob, JsValue>) {
    let click = || {
        let (anchor, url) = (
            document().create_element("a")?.unchecked_into::<HtmlAnchorElement>(),
            Url::create_object_url_with_blob(&content?)?,
        );
        anchor.set_href(&url);
        anchor.set_download(name);
        anchor.click();
        set_timeout(
            move || drop(Url::revoke_object_url(&url)),
            std::time::Duration::from_secs(60),
        );
        Ok(())
    };
    click().unwrap_or_else(|error: JsValue| app.fail(format!("{name} could not be saved ({}).", describe(&error))));
}

/// Calls back with whether the browser allowed it.
pub fn copy(text: &str, then: impl FnOnce(bool) + 'static) {
    let writing = window()
        .is_secure_context()
        .then(|| JsFuture::from(window().navigator().clipboard().write_text(text)));
    spawn_local(async move {
        then(match writing {
            Some(writing) => writing.await.is_ok(),
            None => false,
        });
    });
}

/// On white, at twice the size.
pub async fn png(svg: &str) -> Result<Blob, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&Url::create_object_url_with_blob(&blob(svg.as_bytes(), SVG)?)?);
    JsFuture::from(image.decode()).await?;
    let (canvas, width, height) = (
        document()
            .create_element("canvas")?
            .unchecked_into::<HtmlCanvasElement>(),
        image.width() * 2,
        image.height() * 2,
    );
    canvas.set_width(width);
    canvas.set_height(height);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or("no canvas")?.unchecked_into();
    context.set_fill_style_str("white");
    context.fill_rect(0.0, 0.0, width.into(), height.into());
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width.into(), height.into())?;
    JsFuture::from(Promise::new(&mut |resolve, _| drop(canvas.to_blob(&resolve))))
        .await?
        .dyn_into()
}
