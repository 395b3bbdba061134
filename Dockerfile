FROM python:3.14-slim

COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src && rm -r /src \
    && useradd --create-home --uid 1000 xmlsearch \
    && install -d -o xmlsearch -m 700 /data

USER xmlsearch
ENV XMLSEARCH_DATA=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["xmlsearch"]
CMD ["serve", "--host", "0.0.0.0"]
